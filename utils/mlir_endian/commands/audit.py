"""Find what depends on byte order in tests and models, without running them."""

from __future__ import annotations

import argparse
import dataclasses
import io
import json
import sys
from pathlib import Path

from ..audit import survey
from ..audit.survey import LocatedFinding, Survey
from ..audit.toolset import Toolset
from ..errors import TROUBLE
from ..platform import platforms

EPILOG = """\
examples:
  Say where a folder of tests depends on byte order:
    mlir-endian audit test
  Fail if the plugin does not repair all of it:
    mlir-endian audit --fail-on unrepaired test
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--list",
        action="store_true",
        help="print only the names of files that may depend on byte order",
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument(
        "--fail-on",
        choices=("any", "unrepaired"),
        help="exit with 1 if any file may depend on byte order, or only if the plugin "
        "does not repair it",
    )
    parser.add_argument(
        "--declare",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="a file that says which of your own tools, flags and operations depend "
        "on byte order",
    )
    parser.add_argument(
        "--platform",
        metavar="P",
        help="look at this platform's tools, to tell their version of MLIR and which "
        "would load the plugin",
    )
    parser.add_argument(
        "paths", nargs="+", type=Path, metavar="PATH", help="a file, or a folder"
    )


def _diagnostic(finding: LocatedFinding) -> str:
    place, message = finding.file, finding.message
    if finding.line is not None:
        place += f":{finding.line}:{finding.column}"
    elif finding.offset:
        message = f"at byte {finding.offset}, {message}"
    if not finding.sensitive:
        message += " (this test does not run the code)"
    severity = "warning" if finding.sensitive else "note"
    return f"{place}: {severity}: {message}; {finding.advice} [{finding.kind}]"


def _print_diagnostics(result: Survey) -> None:
    sys.stdout.writelines(f"{_diagnostic(each)}\n" for each in result.findings)
    sys.stdout.flush()
    unclear = len(result.not_understood)
    unrepaired = [each for each in result.unrepaired if each.understood]
    print(
        f"Files read: {result.files_read}",
        f"  depend on byte order: {len(result.listed) - unclear}",
        f"  may depend on it, since a part was not understood: {unclear}",
        f"Findings that the plugin alone does not repair: {len(unrepaired)}",
        sep="\n",
        file=sys.stderr,
    )


def _print_json(result: Survey) -> None:
    report = {
        "files": result.files_read,
        "sensitive": result.listed,
        "not_understood": result.not_understood,
        "findings": [dataclasses.asdict(each) for each in result.findings],
    }
    print(json.dumps(report, indent=2))


def main(args: argparse.Namespace) -> int:
    toolset = Toolset(platforms.load(args.platform) if args.platform else None)
    result = survey.run(args.paths, args.declare, toolset, notes=not args.list)

    for file, reason in result.errors.items():
        print(f"{file}: error: {reason}", file=sys.stderr)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="surrogateescape")
    if args.list and args.json:
        print(json.dumps(result.listed, indent=2))
    elif args.list:
        sys.stdout.writelines(f"{file}\n" for file in result.listed)
    elif args.json:
        _print_json(result)
    else:
        _print_diagnostics(result)

    if result.errors:
        return TROUBLE
    if args.fail_on == "any" and result.listed:
        return 1
    if args.fail_on == "unrepaired" and result.unrepaired:
        return 1
    return 0
