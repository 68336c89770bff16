"""One function for each piece of work. Each yields the lines of its results."""

from __future__ import annotations

import multiprocessing
import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from mlir_endian.execution import tools
from mlir_endian.options import Options
from mlir_endian.platform import platforms

from . import commands, explaining, googletest, graphs, project, suites, workspace
from .large_output import large_output
from .lines import SMALL_FILE, Line, Setup, time_line
from .measure import Cost, Job, side_by_side
from .quickstart import quickstart

MIB = 1 << 20


def _opt(platform: str, *arguments: str | Path, stock: bool = False) -> Job:
    command = tools.command(platforms.load(platform), "mlir-opt", Options(stock=stock))
    return Job([*command.argv, *arguments])


def _memory(work: str, ours: float, theirs: float, at_most: float = 1) -> Line:
    return Line(work, f"{ours:.0f} MB / {theirs:.0f} MB", ours / theirs, at_most)


def _growth(
    setup: Setup,
    work: str,
    make: Callable[[int], Job],
    make_stock: Callable[[int], Job] | None = None,
) -> Iterator[Line]:
    """Where the machine's paging decides, `make_stock` gives the yardstick."""
    if not setup.scaling:
        return
    makers = [make, make_stock] if make_stock else [make]
    jobs = [maker(scale) for maker in makers for scale in (10, 1)]
    large, small, *stock = side_by_side(*jobs, rounds=5)
    if stock:
        ours, theirs = (
            large.seconds / small.seconds,
            stock[0].seconds / stock[1].seconds,
        )
        work += ", growth at ten times the size / stock's"
        yield Line(work, f"{ours:.1f} / {theirs:.1f}", ours / theirs, at_most=1.2)
    else:
        yield time_line(f"{work}, ten times the size / once", large, small, 12)
    work = "The same, memory at ten times the size / once"
    yield _memory(work, large.megabytes, small.megabytes, 12)


def _write_hex(file: Path, before: str, size: int, after: str) -> Path:
    piece = random.Random(1).randbytes(MIB).hex().upper()
    with file.open("w") as stream:
        stream.writelines([before, *[piece] * (size // MIB), after])
    return file


def start_up(setup: Setup) -> Iterator[Line]:
    ours, stock = side_by_side(
        _opt("native", SMALL_FILE), _opt("native", SMALL_FILE, stock=True), rounds=101
    )
    yield time_line(
        "Native `mlir-opt` on a small file, plugin / stock", ours, stock, 1.1
    )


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
    yield time_line(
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
        yield time_line("The swap, ten times the size / once", large, small, 12)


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
    yield time_line(
        "`#endian.dense`, 64 MiB, parse and print / stock `dense`", ours, stock, 1
    )
    yield _memory("The same, memory", ours.megabytes, stock.megabytes)
    yield from _growth(setup, "`#endian.dense`", make, lambda s: make(s, "dense"))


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
    yield time_line(
        f"A .pbtxt with {work}, import and print / `protoc --encode`", ours, protoc, 1.5
    )
    yield _memory("The same, memory / the limit", ours.megabytes, 650)


def graph_constants(setup: Setup) -> Iterator[Line]:
    def make(scale: int, constants: int = 16) -> Job:
        return _graph(setup, graphs.write_constants, 64 * scale, constants)

    def make_stock(scale: int) -> Job:
        """Stock MLIR reads no graph, so it gets the module that the import prints."""
        file = setup.folder / f"imported{scale}.mlir"
        subprocess.run([*make(scale).argv, "-o", file], check=True)
        return _opt("native", file, "--allow-unregistered-dialect", stock=True)

    yield from _against_protoc("64 MiB of constants", make(1))
    yield from _growth(setup, "With more constants", lambda s: make(s, 16 * s))
    yield from _growth(setup, "With larger constants", make, make_stock)


def graph_nodes(setup: Setup) -> Iterator[Line]:
    def make(scale: int) -> Job:
        return _graph(setup, graphs.write_nodes, 20_000 * scale)

    yield from _against_protoc("20,000 nodes", make(1))
    yield from _growth(setup, "With more nodes", make)


ROWS = {
    row.__name__.replace("_", "-"): row
    for row in (
        commands.small_command,
        commands.any_tool,
        commands.started_tool,
        commands.one_test,
        explaining.explain,
        suites.suite,
        suites.against_native,
        suites.sensitive,
        suites.compare,
        suites.cache,
        large_output,
        suites.stock_reruns,
        googletest.googletest,
        project.build,
        workspace.bazel,
        start_up,
        blob,
        swap,
        dense,
        graph_constants,
        graph_nodes,
        quickstart,
    )
}
