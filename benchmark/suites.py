"""The rows that run LLVM's tests."""

from __future__ import annotations

import dataclasses
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from mlir_endian.errors import UserError
from mlir_endian.platform import locations, platforms

from . import agreement
from .lines import Line, Setup, time_line
from .measure import Job, side_by_side

DIGESTS = "-Dendian_digests=1"
NOT_RUN = ("EXCLUDED", "UNSUPPORTED")


def _tests(setup: Setup) -> Path:
    if not setup.llvm_tests:
        raise UserError(
            "give --llvm-tests, the mlir/test folder of the platform's LLVM"
        )
    return setup.llvm_tests


def _narrow(setup: Setup, *parts: str) -> Setup:
    return dataclasses.replace(setup, parts=setup.parts or list(parts))


def _name(setup: Setup) -> str:
    return f"LLVM's {', '.join(setup.parts)}" if len(setup.parts) < 4 else "A sample"


def _natively(setup: Setup) -> list[str]:
    return [f"--platform={platforms.load(setup.platform).reference}", "--stock"]


def _lit(setup: Setup, report: str, flags: list[str], *lit_flags: str) -> Job:
    tests = [_tests(setup) / part for part in setup.parts or ["."]]
    argv: list[str | Path] = [
        sys.executable,
        locations.COMMAND,
        "lit",
        *flags,
        *tests,
        "-q",
    ]
    argv += [*setup.lit_arguments, *lit_flags, "--output", setup.folder / report]
    # Some tests need programs that Debian does not ship.
    return Job(argv, may_fail=True, is_lit=True)


def _verdicts(setup: Setup, report: str) -> dict[str, str]:
    """A run that stopped early would otherwise count as a fast one."""
    file = setup.folder / report
    run = agreement.read_run(file) if file.exists() else {}
    ran = {name: t.verdict for name, t in run.items() if t.verdict not in NOT_RUN}
    if not ran:
        raise UserError(f"lit ran no test of {setup.llvm_tests}")
    return ran


def _agreement(setup: Setup, warm: Path, cold: Path) -> Line:
    def run_natively(names: Iterable[str]) -> agreement.Run:
        pattern = f"--filter=^({'|'.join(map(re.escape, names))})$"
        some = dataclasses.replace(setup, lit_arguments=[pattern])
        side_by_side(_lit(some, "x86.json", _natively(setup), DIGESTS), rounds=1)
        return agreement.read_run(setup.folder / "x86.json")

    tests = agreement.read_run(warm)
    differing, unstable = agreement.find_differences(
        tests, agreement.read_run(cold), run_natively
    )
    for name in sorted(differing):
        print(f"Warm and cold differ: {name}", file=sys.stderr)
    ran = {name for name, test in tests.items() if test.verdict not in NOT_RUN}
    work = "The same, tests with equal verdicts and outputs / all"
    figures = f"{len(ran - differing - unstable)} / {len(ran - unstable)}"
    figures += f", and {len(unstable)} that vary natively"
    ratio = 1 - len(differing) / len(ran - unstable)
    return Line(work, figures, ratio, at_least=1)


def suite(setup: Setup) -> Iterator[Line]:
    platform = f"--platform={setup.platform}"
    warm, cold = side_by_side(
        _lit(setup, "warm.json", [platform], DIGESTS),
        _lit(setup, "cold.json", [platform, "--cold"], DIGESTS),
        rounds=1,
    )
    work = f"LLVM's mlir/test on {setup.platform}, cold / warm"
    yield Line(work, f"{cold} / {warm}", cold.seconds / warm.seconds, at_least=3)
    figures = f"{cold.cpu_seconds:.0f} s / {warm.cpu_seconds:.0f} s"
    ratio = cold.cpu_seconds / warm.cpu_seconds
    yield Line("The same, processor time", figures, ratio, at_least=3)
    yield _agreement(setup, setup.folder / "warm.json", setup.folder / "cold.json")


def sensitive(setup: Setup) -> Iterator[Line]:
    platform = f"--platform={setup.platform}"
    few, whole = side_by_side(
        _lit(setup, "few.json", [platform, "--only-sensitive"]),
        _lit(setup, "whole.json", _natively(setup)),
        rounds=1,
    )
    work = f"`--only-sensitive` on {setup.platform} / the whole suite, native"
    yield time_line(work, few, whole, 1)


def against_native(setup: Setup) -> Iterator[Line]:
    setup = _narrow(setup, "Dialect", "Conversion", "Transforms")
    ours, native = side_by_side(
        _lit(setup, "ours.json", [f"--platform={setup.platform}"]),
        _lit(setup, "native.json", _natively(setup)),
        rounds=1,
    )
    count = len(_verdicts(setup, "ours.json"))
    work = f"{_name(setup)}, {count} tests, {setup.platform} / native"
    yield time_line(work, ours, native, 5)
    figures = f"{ours.cpu_seconds:.0f} s / {native.cpu_seconds:.0f} s"
    ratio = ours.cpu_seconds / native.cpu_seconds
    yield Line("The same, processor time", figures, ratio, at_most=5)


def compare(setup: Setup) -> Iterator[Line]:
    setup = _narrow(setup, "Conversion")
    platform = platforms.load(setup.platform)
    both, ours, theirs = side_by_side(
        _lit(setup, "both.json", [f"--platform={setup.platform}", "--compare"]),
        _lit(setup, "ours.json", [f"--platform={setup.platform}"]),
        _lit(setup, "theirs.json", [f"--platform={platform.reference}"]),
        rounds=1,
    )
    count = len(_verdicts(setup, "both.json"))
    work = f"{_name(setup)}, {count} tests, `--compare` / the two runs apart"
    ratio = both.seconds / (ours.seconds + theirs.seconds)
    yield Line(work, f"{both} / ({ours} + {theirs})", ratio, at_most=1.1)


def stock_reruns(setup: Setup) -> Iterator[Line]:
    """Plain lit has no summary, so it never reruns a test without the repairs."""
    setup = _narrow(setup, "Transforms")
    flag, folder = f"--platform={setup.platform}", setup.folder / "plain"
    site = ["site-config", flag, str(_tests(setup)), f"-o{folder}/lit.site.cfg.py"]
    subprocess.run([sys.executable, locations.COMMAND, *site], check=True)
    lit = [sys.executable, f"{platforms.load(setup.platform).lit_dir}/lit.py", "-q"]
    plain_lit = [*lit, *setup.lit_arguments, *(f"{folder}/{p}" for p in setup.parts)]
    whole, plain = side_by_side(
        _lit(setup, "whole.json", [flag]),
        Job(plain_lit, may_fail=True, is_lit=True),
        rounds=3,
    )
    count = len(_verdicts(setup, "whole.json"))
    work = f"{_name(setup)}, {count} tests, finding those that need the repairs / not"
    figures = f"{whole.cpu_seconds:.1f} s / {plain.cpu_seconds:.1f} s of processor time"
    yield Line(work, figures, whole.cpu_seconds / plain.cpu_seconds, at_most=1.05)


def cache(setup: Setup) -> Iterator[Line]:
    copy = shutil.copytree(_tests(setup), setup.folder / "test", symlinks=True)
    setup = dataclasses.replace(_narrow(setup, "Conversion"), llvm_tests=copy)
    flags = [f"--platform={setup.platform}", "--compare"]
    flags += ["--cache", str(setup.folder / "cache")]
    (first,) = side_by_side(_lit(setup, "first.json", flags), rounds=1)
    names = _verdicts(setup, "first.json")
    with (copy / min(names).partition(" :: ")[2]).open("a") as edited:
        edited.write("// An edit.\n")
    (again,) = side_by_side(_lit(setup, "again.json", flags), rounds=1)
    count = len(_verdicts(setup, "again.json"))
    work = (
        f"{_name(setup)}, {count} tests, `--compare --cache` after an edit / at first"
    )
    yield time_line(work, again, first, 0.1)
