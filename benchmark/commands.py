"""The rows that run single commands, cold and warm."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from mlir_endian.execution import launchers, machine, scratch, tools, warm
from mlir_endian.options import Options
from mlir_endian.platform import locations, platforms

from .lines import SMALL_FILE, Line, Setup
from .measure import Job, side_by_side

_PROGRAM = """llvm.func @main() -> i32 {
  %0 = llvm.mlir.constant(5 : i32) : i32
  llvm.return %0 : i32
}
"""


def _cold_and_warm(
    setup: Setup, work: str, words: Sequence[str | Path], at_least: float
) -> Line:
    platform = platforms.load(setup.platform)
    folder = scratch.new_folder("benchmark")
    command = tools.command(platform, str(words[0]), Options())
    launchers.write(folder, "cold", command.argv)
    launchers.write(folder, "warm", warm.WarmServers(platform, folder).wrap(command))
    jobs = [Job([folder / name, *words[1:]]) for name in ("cold", "warm")]
    side_by_side(jobs[1], rounds=1)
    slow, fast = side_by_side(*jobs, rounds=7)
    work += f" on {platform.name}, cold / warm"
    ratio = slow.seconds / fast.seconds
    return Line(work, f"{slow} / {fast}", ratio, at_least=at_least)


def small_command(setup: Setup) -> Iterator[Line]:
    words: list[str | Path] = ["mlir-opt", "--canonicalize", SMALL_FILE]
    yield _cold_and_warm(setup, "A small command", words, 6)


def started_tool(setup: Setup) -> Iterator[Line]:
    platform = platforms.load(setup.platform)
    jobs = []
    for options in (Options(cold=True), Options()):
        tool = platform.tool_dirs[0] / "mlir-opt"
        variables = machine.get(platform, options).environment({})
        words = [f"{name}={value}" for name, value in variables.items()]
        # The second `env` is the parent, which knows nothing of the emulator.
        jobs.append(Job(["env", *words, "env", tool, "--canonicalize", SMALL_FILE]))
    side_by_side(*jobs, rounds=1)
    slow, fast = side_by_side(*jobs, rounds=7)
    work = f"A tool that another program starts on {platform.name}, cold / warm"
    yield Line(work, f"{slow} / {fast}", slow.seconds / fast.seconds, at_least=6)


def one_test(setup: Setup) -> Iterator[Line]:
    test = setup.folder / "small.mlir"
    lines = SMALL_FILE.read_text().splitlines(keepends=True)
    code = "".join(line for line in lines if not line.startswith("//"))
    test.write_text(f"// RUN: mlir-opt --canonicalize %s\n{code}")
    command: list[str | Path] = [sys.executable, locations.COMMAND]
    names = (setup.platform, platforms.load(setup.platform).reference)
    both, *apart = side_by_side(
        Job([*command, "lit", f"--platform={setup.platform}", "--compare", test]),
        *(
            Job(
                [*command, "run", f"--platform={n}", "mlir-opt", "--canonicalize", test]
            )
            for n in names
        ),
        rounds=11,
    )
    work = "One small test with `--compare` / `run` of its command on both platforms"
    ratio = both.seconds / sum(each.seconds for each in apart)
    yield Line(work, f"{both} / ({apart[0]} + {apart[1]})", ratio, at_most=1.5)


def any_tool(setup: Setup) -> Iterator[Line]:
    platform = platforms.load(setup.platform)
    build = platform.endian_file()
    targets = ("foo-compile", "foo-opt", "foo-translate", "pass-plugins-only")
    subprocess.run(
        ["cmake", "--build", build, "-t", *targets], stdout=sys.stderr, check=True
    )
    foo = build / "examples/foo-opt/bin"
    blobs = locations.SOURCE_ROOT / "examples/foo-opt/test/blobs.mlir"
    values = locations.SOURCE_ROOT / "test/Loader/pass-plugins-only.mlir"
    program = setup.folder / "program.mlir"
    program.write_text(_PROGRAM)
    # MLIR 20 renamed this tool.
    is_old = (platform.tool_dirs[0] / "mlir-cpu-runner").exists()
    runner = "mlir-cpu-runner" if is_old else "mlir-runner"
    commands: list[Sequence[str | Path]] = [
        ["mlir-translate", "--mlir-to-llvmir", program],
        [runner, "--entry-point-result=i32", program],
        [foo / "foo-opt", "--foo-double", blobs],
        [foo / "foo-translate", "--export-weights", blobs],
        [foo / "foo-compile", blobs],
        [build / "test/bin/pass-plugins-only", values],
        *setup.commands,
    ]
    for words in commands:
        yield _cold_and_warm(setup, f"`{Path(words[0]).name}`", words, 3)
