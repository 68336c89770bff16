"""The row that sets `diff` against one run of the same test with `--compare`."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from mlir_endian.platform import locations, versions
from mlir_endian.platform.platforms import load

from .lines import Line, Setup, time_line
from .measure import Job, side_by_side

_INPUTS = locations.SOURCE_ROOT / "test/utils/Inputs"


def _planted(setup: Setup) -> list[str]:
    """The files of two platforms, with the tests' pass and program that have bugs."""
    folder = setup.folder / "planted"
    argv = [sys.executable, "-m", "utils.explain.planted", setup.platform, str(folder)]
    return subprocess.check_output(argv, cwd=_INPUTS.parents[1], text=True).splitlines()


def explain(setup: Setup) -> Iterator[Line]:
    planted, program = _planted(setup)
    opt = "mlir-opt --load-pass-plugin=%mlir_lib_dir/libPlanted.so -p"
    # MLIR 20 renamed this tool.
    is_old = (versions.of_platform(load(setup.platform)) or 0) < 20
    runner = "mlir-cpu-runner" if is_old else "mlir-runner"
    for work, platform, run, source in [
        ("bug in a pass", planted, f"{opt} 'any(planted-low-half)'", "planted/input"),
        ("crash in a pass", planted, f"{opt} 'any(planted-crash)'", "planted/input"),
        ("bug in a plain program", program, "program memcpy <", "planted/input"),
        (
            "program",
            setup.platform,
            f"{runner} --entry-point-result=f32",
            "causes/run-abi-beside-blob",
        ),
    ]:
        test = setup.folder / "differs.mlir"
        text = (_INPUTS / f"{source}.mlir").read_text()
        test.write_text(f"// RUN: {run} %s\n{text}")
        command: list[str | Path] = [sys.executable, locations.COMMAND]
        diff, lit = side_by_side(
            *(
                Job([*command, *words, f"--platform={platform}", test], may_fail=True)
                for words in (["diff"], ["lit", "--compare"])
            ),
            rounds=3,
        )
        yield time_line(
            f"A small test with a {work}, `diff` / `--compare`", diff, lit, 10
        )
