"""Runs a test that utils/bazel/lit.bzl has made, by starting `mlir-endian`."""

from __future__ import annotations

import dataclasses
import json
import os
import posixpath
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from ..errors import UserError, report
from ..platform import description, locations, platforms
from ..platform.platforms import Platform
from .runfiles import Runfiles


@dataclasses.dataclass(frozen=True)
class _Request:
    """The attributes of the rule. Paths count from the workspace."""

    platform: str
    tests: Sequence[str]
    tools: Sequence[str] = ()
    config: str | None = None
    stock: bool = False
    compare: bool = False
    reference: str = ""
    reference_tools: Sequence[str] = ()


def _mlir_endian(*arguments: str) -> int:
    return subprocess.call([sys.executable, "-B", str(locations.COMMAND), *arguments])


def _folders_of(files: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(posixpath.dirname(file) or "." for file in files))


def _suite_root(request: _Request, package: str) -> str:
    """The config's folder, since a suite may span packages, or else the package."""
    config_folder = _folders_of([request.config]) if request.config else []
    for root in (*config_folder, package):
        if all(PurePosixPath(test).is_relative_to(root) for test in request.tests):
            return root
    raise UserError(f"srcs must be in '{package}', or beside the config")


def _describe_reference(
    request: _Request, target: Platform, runfiles: Runfiles, file: Path
) -> None:
    """Writes a platform file that adds the reference's tools to the reference."""
    reference = platforms.load(runfiles.platform(request.reference) or target.reference)
    tool_dirs = [
        place
        for folder in _folders_of(request.reference_tools)
        for place in runfiles.folders(folder)
    ]
    description.write(
        file,
        {"inherit": reference.file, "name": reference.name, "tool_dirs": tool_dirs},
    )


def _run(lit_arguments: list[str]) -> int:
    runfiles = Runfiles()
    request_file = Path(runfiles.file(os.environ["MLIR_ENDIAN_REQUEST"]))
    request = _Request(**json.loads(request_file.read_text(encoding="utf-8")))
    # Loading it here fails early, where the command might set it up in a sandbox.
    target = platforms.load(runfiles.platform(request.platform))
    root = _suite_root(request, runfiles.package)
    suite = Path(os.environ["TEST_TMPDIR"], "lit")

    common = [f"--platform={target.file}"]
    if request.stock:
        common.append("--stock")
    site = ["--bazel", f"--name={target.name}", f"--output={suite}/lit.site.cfg.py"]
    site += [f"--tool-dir={folder}" for folder in _folders_of(request.tools)]
    if request.config:
        site.append(f"--config={request.config}")
    if status := _mlir_endian("site-config", *common, *site, "--", root):
        return status

    # Bazel schedules a test as one core's work.
    lit = ["-v", "-j1"]
    if request.compare or request.reference:
        reference_file = suite.with_name("reference.ini")
        _describe_reference(request, target, runfiles, reference_file)
        lit += ["--compare", f"--reference={reference_file}"]
    tests = [
        str(suite / PurePosixPath(test).relative_to(root)) for test in request.tests
    ]
    return _mlir_endian("lit", *common, *tests, *lit, *lit_arguments)


def main(lit_arguments: list[str]) -> int:
    try:
        return _run(lit_arguments)
    except (UserError, OSError) as error:
        return report(error)
