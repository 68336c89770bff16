"""`mlir-endian build`, on a larger copy of examples/my-workspace."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from mlir_endian.platform import locations, platforms
from mlir_endian.project.workspace import client, toolchain

from .lines import Line, Setup, time_line
from .measure import Job, side_by_side

_TOOLS = 8
_TESTS = 100

_EXAMPLES = locations.SOURCE_ROOT / "examples"


def _write_workspace(folder: Path) -> None:
    shutil.copytree(_EXAMPLES / "my-workspace", folder)
    for index in range(_TOOLS):
        shutil.copytree(folder / "tools", folder / f"tools{index}")
        shutil.copy(_EXAMPLES / "my-project/my-opt.cpp", folder / f"tools{index}")
    for index in range(_TESTS):
        shutil.copy(folder / "tests/wide.mlir", folder / f"tests/{index}.mlir")


def _plain_builds(source: Path, folder: Path, platform: str) -> list[list[str]]:
    """Bazel has no toolchain for s390x, so that build gets ours, without repairs."""
    packages = toolchain.Packages(folder / "packages", source)
    path = f"--package_path=%workspace%:{packages.root}"
    probing = client.Bazel.of(source, [path, f"--output_base={folder / 'probe'}"])
    usual = toolchain.prepare(probing, packages)
    subprocess.run(
        ["bazel", *probing.startup_options, "shutdown"], cwd=source, check=True
    )
    cross = toolchain.Toolchain(packages, platforms.load(platform), usual)
    cross.write()
    build = [
        "bazel",
        f"--output_base={folder / 'plain'}",
        "build",
        "--lockfile_mode=off",
    ]
    patterns = ["--", "//...", f"-//{toolchain.PACKAGE}/..."]
    return [[*build, "//..."], [*build, path, *cross.options, *patterns]]


def bazel(setup: Setup) -> Iterator[Line]:
    script = locations.SOURCE_ROOT / "utils/bazel/get-offline-bazel"
    folder = subprocess.check_output([script], text=True).strip()
    os.environ["PATH"] = f"{folder}{os.pathsep}{os.environ['PATH']}"
    for variable, name in (("LLVM_S390X", setup.platform), ("LLVM_X86_64", "native")):
        os.environ[variable] = str(Path(platforms.load(name).library_dir or "").parent)
    source = setup.folder / "source"
    _write_workspace(source)
    lines = map(shlex.join, _plain_builds(source, setup.folder, setup.platform))
    plain = Job(["env", "-C", source, "sh", "-ec", "\n".join(lines)])
    command = [
        sys.executable,
        locations.COMMAND,
        "build",
        f"--platform={setup.platform}",
    ]
    own = f"--output_base={setup.folder / 'ours'}"
    ours = Job([*map(str, command), "-B", setup.folder / "out", source, own])
    try:
        first, both = side_by_side(ours, plain, rounds=1)
        (again,) = side_by_side(ours, rounds=5)
    finally:
        for base in ("ours", "plain", "probe"):
            stop = [
                "bazel",
                f"--output_base={setup.folder / base}",
                "clean",
                "--expunge",
            ]
            subprocess.run(stop, cwd=source, check=False)
    yield time_line("`build` of a workspace / its two plain builds", first, both, 1.15)
    yield time_line("The same with nothing changed / those", again, both, 0.1)
