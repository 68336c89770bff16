"""One function for each piece of work. Each yields the lines of its results."""

from __future__ import annotations

import dataclasses
import multiprocessing
import random
import re
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from mlir_endian import locations, platforms, tools
from mlir_endian.errors import UserError

from . import agreement, graphs
from .measure import Cost, Job, side_by_side

MIB = 1 << 20
DIGESTS = "-Dendian_digests=1"
NOT_RUN = ("EXCLUDED", "UNSUPPORTED")
SMALL_FILE = locations.SOURCE_ROOT / "examples" / "suite" / "resource-blob.mlir"


@dataclasses.dataclass(frozen=True)
class Line:
    work: str
    figures: str
    ratio: float
    at_most: float | None = None
    at_least: float | None = None

    @property
    def is_met(self) -> bool:
        return (self.at_least or 0) <= self.ratio <= (self.at_most or self.ratio)


@dataclasses.dataclass(frozen=True)
class Setup:
    folder: Path
    llvm_tests: Path | None
    lit_arguments: list[str]
    scaling: bool


def _opt(platform: str, *arguments: str | Path, stock: bool = False) -> Job:
    command = tools.command(platforms.load(platform), "mlir-opt", stock=stock)
    return Job([*command.argv, *arguments])


def _time(work: str, ours: Cost, theirs: Cost, at_most: float) -> Line:
    return Line(work, f"{ours} / {theirs}", ours.seconds / theirs.seconds, at_most)


def _memory(work: str, ours: float, theirs: float, at_most: float = 1) -> Line:
    return Line(work, f"{ours:.0f} MB / {theirs:.0f} MB", ours / theirs, at_most)


def _growth(setup: Setup, work: str, make: Callable[[int], Job]) -> Iterator[Line]:
    if setup.scaling:
        large, small = side_by_side(make(10), make(1), rounds=5)
        yield _time(f"{work}, ten times the size / once", large, small, 12)
        yield _memory("The same, memory", large.megabytes, small.megabytes, 12)


def _write_hex(file: Path, before: str, size: int, after: str) -> Path:
    piece = random.Random(1).randbytes(MIB).hex().upper()
    with file.open("w") as stream:
        stream.writelines([before, *[piece] * (size // MIB), after])
    return file


def small_command(setup: Setup) -> Iterator[Line]:
    platform = platforms.load("s390x")
    sys.path.insert(0, str(platform.lit_dir))
    from mlir_endian.harness.launcher_folder import LauncherFolder

    cold, warm = (
        Job([box.bin / "mlir-opt", "--canonicalize", SMALL_FILE])
        for box in (
            LauncherFolder(platform, stock=False, warm=warm, record=False)
            for warm in (False, True)
        )
    )
    side_by_side(warm, rounds=1)
    slow, fast = side_by_side(cold, warm, rounds=11)
    ratio = slow.seconds / fast.seconds
    yield Line(
        "A small command on s390x, cold / warm", f"{slow} / {fast}", ratio, at_least=6
    )


def _lit(setup: Setup, report: str, flags: list[str], *lit_flags: str) -> Job:
    if not setup.llvm_tests:
        raise UserError("give --llvm-tests, the mlir/test folder of LLVM 19")
    command = [sys.executable, str(locations.SOURCE_ROOT / "utils" / "mlir-endian")]
    command += ["lit", *flags, str(setup.llvm_tests), "-q", *setup.lit_arguments]
    # Some tests need programs that Debian does not ship.
    return Job([*command, *lit_flags, "--output", setup.folder / report], may_fail=True)


def _agreement(setup: Setup, warm: Path, cold: Path) -> Line:
    def run_natively(names: Iterable[str]) -> agreement.Run:
        pattern = f"--filter=^({'|'.join(map(re.escape, names))})$"
        some = dataclasses.replace(setup, lit_arguments=[pattern])
        side_by_side(_lit(some, "x86.json", ["--stock"], DIGESTS), rounds=1)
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
    warm, cold = side_by_side(
        _lit(setup, "warm.json", ["--platform=s390x"], DIGESTS),
        _lit(setup, "cold.json", ["--platform=s390x", "--cold"], DIGESTS),
        rounds=1,
    )
    work = "LLVM's mlir/test on s390x, cold / warm"
    yield Line(work, f"{cold} / {warm}", cold.seconds / warm.seconds, at_least=3)
    figures = f"{cold.cpu_seconds:.0f} s / {warm.cpu_seconds:.0f} s"
    ratio = cold.cpu_seconds / warm.cpu_seconds
    yield Line("The same, processor time", figures, ratio, at_least=3)
    yield _agreement(setup, setup.folder / "warm.json", setup.folder / "cold.json")


def sensitive(setup: Setup) -> Iterator[Line]:
    few, whole = side_by_side(
        _lit(setup, "few.json", ["--platform=s390x", "--only-sensitive"]),
        _lit(setup, "whole.json", ["--stock"]),
        rounds=1,
    )
    yield _time("`--only-sensitive` on s390x / the whole suite, native", few, whole, 1)


def start_up(setup: Setup) -> Iterator[Line]:
    ours, stock = side_by_side(
        _opt("native", SMALL_FILE), _opt("native", SMALL_FILE, stock=True), rounds=101
    )
    yield _time("Native `mlir-opt` on a small file, plugin / stock", ours, stock, 1.1)


def blob(setup: Setup) -> Iterator[Line]:
    def make(scale: int, stock: bool = False) -> Job:
        size = 64 * MIB * scale
        kind = f"tensor<{size // 4}xf32>"
        text = f"func.func @f() -> {kind} {{\n%0 = arith.constant dense_resource<w> : "
        text += f"{kind}\nreturn %0 : {kind}\n}}\n"
        text += '{-# dialect_resources: { builtin: { w: "0x04000000'
        file = _write_hex(setup.folder / f"blob{scale}.mlir", text, size, '" } } #-}\n')
        return _opt("s390x", file, *["--canonicalize", "--cse"] * 10, stock=stock)

    ours, stock = side_by_side(make(1), make(1, stock=True), rounds=5)
    yield _time(
        "A 64 MiB blob through 20 passes on s390x, plugin / stock", ours, stock, 1.15
    )
    allowed = stock.megabytes + 64 * MIB / 1e6
    yield _memory("The same, memory / stock's and one copy", ours.megabytes, allowed)
    yield from _growth(setup, "The blob", make)


def swap(setup: Setup) -> Iterator[Line]:
    build = platforms.load("native").endian_file()
    target = "endian-bench-swap"
    subprocess.run(
        ["cmake", "--build", build, "-t", target], stdout=sys.stderr, check=True
    )

    def measure(size: int) -> list[float]:
        output = subprocess.check_output([build / "bin" / target, str(size)])
        return [float(word) for word in output.split()]

    copy, *swaps = measure(64 * MIB)
    for width, seconds in zip((2, 4, 8), swaps):
        figures = " / ".join(f"{64 * MIB / s / 1e9:.1f} GB/s" for s in (seconds, copy))
        work = f"Swap of {width}-byte elements, 64 MiB, native / `memcpy`"
        yield Line(work, figures, copy / seconds, at_least=0.8)
    if setup.scaling:
        large, small = (Cost(max(s), 0, 0) for s in (measure(640 * MIB)[1:], swaps))
        yield _time("The swap, ten times the size / once", large, small, 12)


def dense(setup: Setup) -> Iterator[Line]:
    def make(scale: int, keyword: str = "#endian.dense") -> Job:
        size = 64 * MIB * scale
        file = _write_hex(
            setup.folder / f"{keyword}{scale}.mlir",
            f'module attributes {{t.a = {keyword}<"0x',
            size,
            f'"> : tensor<{size // 4}xf32>}} {{}}\n',
        )
        return _opt("native", file, stock=keyword == "dense")

    ours, stock = side_by_side(make(1), make(1, "dense"), rounds=5)
    yield _time(
        "`#endian.dense`, 64 MiB, parse and print / stock `dense`", ours, stock, 1
    )
    yield _memory("The same, memory", ours.megabytes, stock.megabytes)
    yield from _growth(setup, "`#endian.dense`", make)


def _graph(setup: Setup, write: Callable[..., None], *sizes: int) -> Job:
    file = setup.folder / f"{sizes}.pbtxt"
    # A child's peak memory is at least its parent's, so this one stays small.
    writer = multiprocessing.Process(target=write, args=(file, *sizes))
    writer.start()
    writer.join()
    return _opt("native", file)


def _against_protoc(work: str, job: Job) -> Iterator[Line]:
    encode = Job(graphs.protoc_command(), stdin=Path(job.argv[-1]))
    ours, protoc = side_by_side(job, encode, rounds=21)
    yield _time(
        f"A .pbtxt with {work}, import and print / `protoc --encode`", ours, protoc, 1.5
    )
    yield _memory("The same, memory / the limit", ours.megabytes, 650)


def graph_constants(setup: Setup) -> Iterator[Line]:
    def make(scale: int, constants: int = 16) -> Job:
        return _graph(setup, graphs.write_constants, 64 * scale, constants)

    yield from _against_protoc("64 MiB of constants", make(1))
    yield from _growth(setup, "With more constants", lambda s: make(s, 16 * s))
    yield from _growth(setup, "With larger constants", make)


def graph_nodes(setup: Setup) -> Iterator[Line]:
    def make(scale: int) -> Job:
        return _graph(setup, graphs.write_nodes, 20_000 * scale)

    yield from _against_protoc("20,000 nodes", make(1))
    yield from _growth(setup, "With more nodes", make)


ROWS = {
    row.__name__.replace("_", "-"): row
    for row in (
        small_command,
        suite,
        sensitive,
        start_up,
        blob,
        swap,
        dense,
        graph_constants,
        graph_nodes,
    )
}
