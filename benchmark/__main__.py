"""Measures each piece of work beside what it is compared with, as a Markdown table."""

from __future__ import annotations

import argparse
import shlex
import sys
import tempfile
from pathlib import Path

from mlir_endian.errors import UserError, report

from .rows import ROWS, Setup


def main() -> int:
    parser = argparse.ArgumentParser(prog="utils/benchmark", description=__doc__)
    parser.add_argument("--row", action="append", choices=ROWS, help="(default: all)")
    parser.add_argument(
        "--llvm-tests",
        type=Path,
        metavar="DIR",
        help="LLVM 19's mlir/test, for the rows 'suite' and 'sensitive'",
    )
    parser.add_argument("--lit-args", type=shlex.split, default=[], metavar="ARGS")
    parser.add_argument(
        "--no-scaling", action="store_true", help="skip the tenfold sizes"
    )
    args = parser.parse_args()
    names = args.row or list(ROWS)
    if not args.row and not args.llvm_tests:
        print("Without --llvm-tests, two rows are left out.", file=sys.stderr)
        names = [name for name in names if name not in ("suite", "sensitive")]

    print("| Work | Measured | Ratio | Target |\n|---|---|---|---|", flush=True)
    all_met = True
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            setup = Setup(
                Path(folder), args.llvm_tests, args.lit_args, not args.no_scaling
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
