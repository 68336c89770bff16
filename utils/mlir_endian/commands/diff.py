"""Explain why a command or a lit test differs between two platforms."""

from __future__ import annotations

import argparse
import contextlib
import dataclasses
import io
import json
import os
import re
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from .. import errors, explain
from ..errors import TROUBLE, UserError
from ..explain import debug_line, reduction, replay, report
from ..explain.runner import Scene
from ..platform.platforms import Platform
from . import (
    add_execution_arguments,
    add_platform_arguments,
    add_suite_arguments,
    add_tool_arguments,
    apply_legalize_bitcast,
    apply_platform_python,
    harness_params,
    import_lit,
    split_tool_command,
)
from .platforms import choose_platforms, in_build_of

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
    add_platform_arguments(parser, default="s390x")
    parser.set_defaults(platform=None)
    parser.add_argument(
        "--reference",
        metavar="P",
        help="the platform to compare with (default: native, or native-N for s390x-N)",
    )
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
    add_execution_arguments(parser)
    add_suite_arguments(parser)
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
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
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
    *,
    stock: bool,
    command: str | None = None,
    scene: Scene | None = None,
) -> int:
    comparison = explain.compare(
        sides, words[0], words[1:], stock=stock, warm=not args.cold, scene=scene
    )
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


def _explain_test(
    args: argparse.Namespace, sides: tuple[Platform, Platform], path: str
) -> int:
    import_lit(sides[1])
    from ..harness import driver

    params = harness_params(args)
    params["endian_reference"], params["endian_platform"] = (str(s.file) for s in sides)
    hearing = driver.hear([*(f"--param={each}" for each in args.param), path], params)
    if hearing.differences:
        first = hearing.differences[0].reference
        used = first.recording.launchers, hearing.ours.recording.launchers
        # The test's config may have brought the tool.
        reference, test = (each.platform_with(first.run.name) for each in used)
        # The command may need what only the test gives it, such as a pipe.
        with contextlib.suppress(UserError):
            return _explain(
                args,
                (reference, test),
                [first.run.name, *first.run.words],
                stock=args.stock or first.run.kind == "stock",
                command=first.command,
                scene=replay.enter(hearing.differences[0]),
            )
    code, facts = hearing.result.code.name, hearing.facts
    output = hearing.result.output.partition("To see why:")[0].strip()
    if code == "DIVERGED" or hearing.differences:
        verdict, cause = "different", output
    elif code == "UNSTABLE":
        verdict, cause = "unstable", facts.reason
    elif facts.compared:
        verdict, cause = "same", f"all its commands agree, and the test is {code}"
    else:
        reason = facts.reason or output.partition("\n")[0]
        raise UserError(
            f"'{path}' is {code}, and was not compared: {reason.rstrip('.')}; see "
            "'mlir-endian lit -a'. For your own tools, name the test in their build"
        )
    record: dict[str, object] = {"verdict": verdict, "test": code, "cause": cause}
    return _show(args, record, f"{verdict}: {cause}")


def main(args: argparse.Namespace) -> int:
    tool, words = split_tool_command(args)
    _check_reduction(args, [tool, *words])
    apply_legalize_bitcast(args)
    if "/" in tool and Path(tool).is_dir():
        raise UserError(f"'{tool}' is a folder; name one test in it")
    test, reference = choose_platforms(
        args.platform, args.reference, [tool], default="s390x", compare=True
    )
    assert reference
    if "/" in tool:
        (tool,) = in_build_of(test, [tool])
    test = test.with_blob_memory(args.blob_memory)
    reference = reference.with_blob_memory(args.blob_memory)
    apply_platform_python(args, test, reference)
    _leave_nothing_behind()
    if not replay.is_test(Path(tool)):
        test = dataclasses.replace(test, host_tools=(*test.host_tools, *args.host_tool))
        return _explain(args, (reference, test), [tool, *words], stock=args.stock)
    if words:
        raise UserError(
            f"'{tool}' is a test, and takes no arguments; "
            f"put '{words[0]}' before it, or drop it"
        )
    return _explain_test(args, (reference, test), tool)
