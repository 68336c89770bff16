"""Explain why a command or a lit test differs between two platforms."""

from __future__ import annotations

import argparse
import dataclasses
import json
import os
import re
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from .. import harness
from ..errors import TROUBLE, UserError
from ..explain import reduction, replay, report
from ..explain.explanation import Explanation, explain_command
from ..explain.replay import TestSummary
from ..options import Options
from ..options import add_arguments as add_options
from . import add_tool_arguments, split_tool_command
from .platforms import choose_platforms, in_build_of, provide_debugger, provide_python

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


def _reduced_file(args: argparse.Namespace, words: Sequence[str]) -> Path | None:
    if not args.reduce:
        if args.output or args.time_limit is not None:
            raise UserError(
                "-o and --time-limit need --reduce; put a tool's options after it"
            )
        return None
    if not args.output:
        raise UserError("--reduce needs -o FILE, before the tool or the test")
    # A test runs in a folder of its own.
    output = Path(args.output).resolve()
    if not output.parent.is_dir() or (output.exists() and not output.is_file()):
        raise UserError(f"-o needs a file in a folder that exists, but got '{output}'")
    reduction.refuse_input(output, ["/dev/stdin", *(w.lstrip("@") for w in words)])
    return output


def _explain(
    args: argparse.Namespace, tool: str, words: Sequence[str]
) -> Explanation | TestSummary:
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
        platforms = reference, target
        return explain_command(platforms, [tool, *words], options, provide_debugger)
    if words:
        raise UserError(
            f"'{tool}' is no program, and a test takes no arguments; "
            f"put '{words[0]}' before it, or drop it"
        )
    harness.use_lit_of(target)
    return replay.explain_test(tool, args.param, options, provide_debugger)


def main(args: argparse.Namespace) -> int:
    tool, words = split_tool_command(args)
    output = _reduced_file(args, [tool, *words])
    found = _explain(args, tool, words)
    record = report.to_json(found)
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    text = report.to_text(found, colour=colour)
    if output and isinstance(found, Explanation) and found.experiments:
        reduction.refuse_input(output, found.inputs)
        seconds = _TIME_LIMIT if args.time_limit is None else args.time_limit
        text += "\n" + reduction.Reducer(found.experiments, output).run(seconds)
        record["reduced"] = str(output)
    print(json.dumps(record, indent=2) if args.json else text)
    return _STATUSES[record["verdict"]]
