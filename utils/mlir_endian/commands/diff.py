"""Explain why a command or a lit test differs between two platforms."""

from __future__ import annotations

import argparse
import contextlib
import dataclasses
import json
import os
import re
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from .. import errors, explain, harness
from ..errors import TROUBLE, UserError
from ..explain import debug_line, reduction, replay, report
from ..explain.runner import Scene
from ..options import Options
from ..options import add_arguments as add_options
from ..platform.platforms import Platform
from . import add_tool_arguments, split_tool_command
from .platforms import choose_platforms, in_build_of, provide_python

EPILOG = """\
In place of TOOL ARGS, you may name one lit test. The exit status is 0 if the
platforms agree, 1 if they differ, and 2 if that could not be told.

examples:
  Find the pass after which s390x differs from this machine:
    mlir-endian diff mlir-opt --cse --canonicalize a.mlir
  Do so for a test's RUN lines:
    mlir-endian diff test/fold.mlir
  Cut the input down to what still differs:
    mlir-endian diff --reduce -o small.mlir mlir-opt --canonicalize a.mlir
"""

_STATUSES = {"same": 0, "different": 1, "unstable": TROUBLE}
_TIME_LIMIT = 60


def _seconds(text: str) -> float:
    if not re.fullmatch(r"\d{1,7}(\.\d*)?", text):
        raise argparse.ArgumentTypeError(f"expected seconds, but got '{text}'")
    return float(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_options(parser, "diff", default_platform="s390x")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument(
        "--reduce", action="store_true", help="write a small input that still differs"
    )
    parser.add_argument(
        "-o", dest="output", metavar="FILE", help="with --reduce: the file to write"
    )
    parser.add_argument(
        "--time-limit",
        type=_seconds,
        metavar="SECONDS",
        help=f"with --reduce: how long to try (default: {_TIME_LIMIT})",
    )
    parser.add_argument(
        "-D",
        "--param",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="one of lit's parameters, for a test's config",
    )
    add_tool_arguments(parser)


def _leave_nothing_behind() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
            signal.signal(number, lambda number, _: sys.exit(128 + number))


def _show(args: argparse.Namespace, record: dict[str, object], text: str) -> int:
    print(json.dumps(record, indent=2) if args.json else text)
    return _STATUSES[str(record["verdict"])]


def _check_reduction(args: argparse.Namespace, words: Sequence[str]) -> None:
    if not args.reduce:
        if args.output or args.time_limit is not None:
            raise UserError(
                "-o and --time-limit need --reduce; put a tool's options after it"
            )
        return
    if not args.output:
        raise UserError("--reduce needs -o FILE, before the tool or the test")
    # A test runs in a folder of its own.
    output = args.output = Path(args.output).resolve()
    if not output.parent.is_dir() or (output.exists() and not output.is_file()):
        raise UserError(f"-o needs a file in a folder that exists, but got '{output}'")
    if output.exists() and any(os.path.exists(w) and output.samefile(w) for w in words):
        raise UserError(f"'{output}' is the input, so choose another file for -o")


def _explain(
    args: argparse.Namespace,
    sides: tuple[Platform, Platform],
    words: Sequence[str],
    options: Options,
    *,
    command: str | None = None,
    scene: Scene | None = None,
) -> int:
    comparison = explain.compare(sides, words[0], words[1:], options, scene)
    names = [side.name for side in sides]
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    record = report.to_json(comparison, *names)
    text = report.to_text(comparison, *names, colour=colour)
    if command:
        record["command"] = command
        text = f"The first command of the test that differs:\n  {command}\n{text}"
        # The test did differ, even if the command does not when it runs alone.
        record["verdict"] = "different"
    record["debug"] = record["reduced"] = None
    if experiments := comparison.experiments:
        line = debug_line.find(experiments, words[1:], is_test=bool(command))
        record["debug"] = line
        text += f"\nTo debug it:\n  {line}" * bool(line)
    if args.reduce and experiments:
        try:
            reducer = reduction.Reducer(experiments, words[0], args.output)
        except UserError as error:
            return errors.report(error)
        limit = _TIME_LIMIT if args.time_limit is None else args.time_limit
        text += f"\n{reducer.run(limit)}"
        record["reduced"] = str(args.output)
    return _show(args, record, text)


def _explain_test(args: argparse.Namespace, options: Options, path: str) -> int:
    from ..harness import driver

    params = [f"--param={each}" for each in args.param]
    found = driver.evaluate_one(options, [*params, path])
    differences, verdict = found.judgement.differences, found.verdict
    if differences and verdict.code.name != "UNSTABLE":
        first = differences[0].reference
        invocation = first.invocation
        machines = first.recording.machine, found.target.recording.machine
        # The test's config may have brought the tool.
        reference, target = (each.platform_with(invocation.name) for each in machines)
        stock = options.stock or invocation.kind == "stock"
        # The command may need what only the test gives it, such as a pipe.
        with contextlib.suppress(UserError):
            return _explain(
                args,
                (reference, target),
                [invocation.name, *invocation.words],
                dataclasses.replace(machines[1].options, stock=stock),
                command=first.command,
                scene=replay.enter(differences[0]),
            )
    code, output = verdict.code.name, verdict.output.strip()
    if code == "UNSTABLE":
        outcome, cause = "unstable", verdict.reason
    elif verdict.differs or differences:
        outcome, cause = "different", output
    elif verdict.compared:
        outcome, cause = "same", f"all its commands agree, and the test is {code}"
    else:
        reason = verdict.reason or output.partition("\n")[0]
        raise UserError(
            f"'{path}' is {code}, and was not compared: {reason.rstrip('.')}; see "
            "'mlir-endian lit -a'. For your own tools, name the test in their build"
        )
    record: dict[str, object] = {"verdict": outcome, "test": code, "cause": cause}
    return _show(args, record, f"{outcome}: {cause}")


def main(args: argparse.Namespace) -> int:
    tool, words = split_tool_command(args)
    _check_reduction(args, [tool, *words])
    if "/" in tool and Path(tool).is_dir():
        raise UserError(f"'{tool}' is a folder; name one test in it")
    options = Options.from_arguments(args)
    target, reference = choose_platforms(
        options.platform, options.reference, [tool], default="s390x", compare=True
    )
    assert reference
    options = dataclasses.replace(
        options, platform=str(target.file), reference=str(reference.file)
    )
    if "/" in tool:
        (tool,) = in_build_of(target, [tool])
    provide_python(options, target, reference)
    _leave_nothing_behind()
    if not replay.is_test(Path(tool)):
        return _explain(args, (reference, target), [tool, *words], options)
    if words:
        raise UserError(
            f"'{tool}' is a test, and takes no arguments; "
            f"put '{words[0]}' before it, or drop it"
        )
    harness.use_lit_of(target)
    return _explain_test(args, options, tool)
