"""Runs examples/suite in three ways and prints a table of the verdicts."""

from __future__ import annotations

import concurrent.futures
import sys

from ..errors import UserError, report
from ..platform import locations, platforms
from . import suites

_SUITE = locations.SOURCE_ROOT / "examples" / "suite"


def _run_suite(flags: list[str]) -> dict[str, str]:
    tests = suites.run(_SUITE, flags)
    return {name: test["code"] for name, test in tests.items()}


def main() -> int:
    native = platforms.load("native").triple.split("-")[0].replace("_", "-")
    flags = {
        native: [],
        "stock s390x": ["--platform=s390x", "--stock"],
        "s390x with the plugin": ["--platform=s390x"],
    }
    with concurrent.futures.ThreadPoolExecutor() as pool:
        columns = list(zip(flags, pool.map(_run_suite, flags.values())))
    rows = [["examples/suite", *(title for title, _ in columns)]]
    for test in sorted(columns[0][1]):
        rows.append([test, *(verdicts[test] for _, verdicts in columns)])
    widths = [max(map(len, cells)) for cells in zip(*rows)]
    print()
    for row in rows:
        print("   ".join(map(str.ljust, row, widths)).rstrip())
    return int({*columns[0][1].values(), *columns[2][1].values()} != {"PASS"})


if __name__ == "__main__":
    try:
        sys.exit(main())
    except UserError as error:
        sys.exit(report(error))
