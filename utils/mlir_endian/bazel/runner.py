"""Runs a test that utils/bazel/lit.bzl has made."""

from __future__ import annotations

import json
import os
from pathlib import Path, PurePosixPath

from ..commands import cli
from ..errors import UserError, report
from ..harness import site_config
from ..platform import platforms
from .runfiles import Runfiles


def _lit_command() -> list[str]:
    runfiles = Runfiles()
    request_file = runfiles.file(os.environ["MLIR_ENDIAN_REQUEST"])
    request = json.loads(Path(request_file).read_text(encoding="utf-8"))
    # A set-up would take minutes in each test, in a sandbox that forbids it.
    platform = platforms.load(runfiles.platform(request["platform"]))

    tests = [PurePosixPath(test) for test in request["tests"]]
    # A lit.cfg.py is at the root of its suite, which may span packages.
    roots = [PurePosixPath(runfiles.package)]
    if request["config"]:
        roots.insert(0, PurePosixPath(request["config"]).parent)
    holding = (r for r in roots if all(test.is_relative_to(r) for test in tests))
    if (root := next(holding, None)) is None:
        raise UserError(f"srcs must be in '{runfiles.package}', or beside the config")

    folder = Path(os.environ["TEST_TMPDIR"], "lit")
    text = site_config.render(
        name=platform.name,
        platform=str(platform.file),
        source_root=root,
        exec_root=folder,
        main_config=request["config"] and PurePosixPath(request["config"]),
        tool_dirs=list({PurePosixPath(tool).parent: 0 for tool in request["tools"]}),
        stock=request["stock"],
        runfiles=True,
    )
    site_config.write(folder / "lit.site.cfg.py", text)
    flags = [f"--{flag}" for flag in ("stock", "compare") if request[flag]]
    paths = [str(folder / test.relative_to(root)) for test in tests]
    # Bazel schedules a test as one core's work.
    return ["lit", f"--platform={platform.file}", *flags, *paths, "-v", "-j1"]


def main(lit_arguments: list[str]) -> int:
    try:
        command = _lit_command()
    except (UserError, OSError) as error:
        return report(error)
    return cli.main(command + lit_arguments)
