"""Measures each piece of work beside what it is compared with, as a Markdown table."""

from __future__ import annotations

import argparse
import shlex
import sys
import tempfile
from pathlib import Path

from mlir_endian.errors import UserError, report

from . import suites
from .lines import Setup
from .rows import ROWS


def main() -> int:
    parser = argparse.ArgumentParser(prog="utils/benchmark", description=__doc__)
    parser.add_argument("--row", action="append", choices=ROWS, help="(default: all)")
    parser.add_argument(
        "--llvm-tests",
        type=Path,
        metavar="DIR",
        help="the mlir/test folder of the platform's LLVM, for the rows that run lit",
    )
    parser.add_argument(
        "--platform",
        default="s390x",
        metavar="P",
        help="the emulated platform of the rows that run lit or warm commands",
    )
    parser.add_argument(
        "--part",
        action="append",
        default=[],
        metavar="PATH",
        help="run only this folder or file of --llvm-tests; may be repeated",
    )
    parser.add_argument(
        "--command",
        action="append",
        type=shlex.split,
        default=[],
        metavar="'TOOL ARGS'",
        help="another small command for the row 'any-tool'; may be repeated",
    )
    parser.add_argument("--old-commit", metavar="COMMIT", help="for 'quickstart'")
    parser.add_argument("--lit-args", type=shlex.split, default=[], metavar="ARGS")
    parser.add_argument(
        "--no-scaling", action="store_true", help="skip the tenfold sizes"
    )
    args = parser.parse_args()
    left_out = [
        name
        for name, row in ROWS.items()
        if (row.__module__ == suites.__name__ and not args.llvm_tests)
        or (name == "quickstart" and not args.old_commit)
    ]
    names = args.row or [name for name in ROWS if name not in left_out]
    if left_out and not args.row:
        print(f"Left out for lack of an option: {', '.join(left_out)}", file=sys.stderr)

    print("| Work | Measured | Ratio | Target |\n|---|---|---|---|", flush=True)
    all_met = True
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            setup = Setup(
                Path(folder),
                args.llvm_tests,
                args.lit_args,
                not args.no_scaling,
                args.platform,
                args.part,
                args.command,
                args.old_commit,
            )
            for line in ROWS[name](setup):
                target = f"≤ {line.at_most}" if line.at_most else f"≥ {line.at_least}"
                target += "" if line.is_met else ", **missed**"
                cells = (line.work, line.figures, f"{line.ratio:.2f}", target)
                print(f"| {' | '.join(cells)} |", flush=True)
                all_met &= line.is_met
    return int(not all_met)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except UserError as error:
        sys.exit(report(error))
