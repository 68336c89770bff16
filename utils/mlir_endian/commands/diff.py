"""Run one command on two platforms and explain the first difference."""

from __future__ import annotations

import argparse
import io
import json
import os
import signal
import sys

from .. import diff, platforms
from ..diff import report
from ..errors import TROUBLE
from . import add_platform_arguments, add_tool_arguments, split_tool_command

_STATUSES = {"same": 0, "different": 1, "unstable": TROUBLE}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_platform_arguments(parser, default="s390x")
    parser.add_argument(
        "--reference",
        metavar="P",
        help="the platform that is taken to be right "
        "(default: native, or native-N for s390x-N)",
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_tool_arguments(parser)


def _leave_nothing_behind() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
            signal.signal(number, lambda number, _: sys.exit(128 + number))


def main(args: argparse.Namespace) -> int:
    tool, words = split_tool_command(args)
    test = platforms.load(args.platform)
    reference = platforms.load_reference(test, args.reference)
    _leave_nothing_behind()
    comparison = diff.compare((reference, test), tool, words, stock=args.stock)
    if args.json:
        print(
            json.dumps(report.to_json(comparison, reference.name, test.name), indent=2)
        )
    else:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        print(report.to_text(comparison, reference.name, test.name, colour=colour))
    return _STATUSES[comparison.verdict]
