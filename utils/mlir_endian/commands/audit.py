"""Report what depends on byte order in tests and models, without running them."""

from __future__ import annotations

import argparse
import io
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..audit import Report, audit_file
from ..audit.findings import DamagedError, Repair
from ..errors import TROUBLE, UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--list", action="store_true", help="print just the sensitive files"
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument(
        "paths", nargs="+", type=Path, metavar="PATH", help="a file, or a folder"
    )


def _refuse(error: OSError) -> None:
    raise error


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for folder, subfolders, names in os.walk(path, onerror=_refuse):
        subfolders[:] = sorted(name for name in subfolders if name[0] != ".")
        files = (Path(folder, name) for name in sorted(names) if name[0] != ".")
        yield from filter(Path.is_file, files)


def _records(path: Path, report: Report) -> Iterator[dict[str, Any]]:
    line, line_start, counted = 1, 0, 0
    for finding in report.findings:
        offset, kind = finding.offset, finding.kind
        if report.text is not None:
            line += report.text.count("\n", counted, offset)
            line_start = report.text.rfind("\n", counted, offset) + 1 or line_start
            counted = offset
        yield {
            "file": str(path),
            "line": None if report.text is None else line,
            "column": None if report.text is None else offset - line_start + 1,
            "offset": offset,
            "kind": kind.name,
            "message": finding.message,
            "repaired": kind.repair is Repair.PLUGIN,
            "repair": kind.repair.value,
            "advice": kind.advice,
            "sensitive": report.affects_result(finding),
        }


def _diagnostic(record: dict[str, Any]) -> str:
    place, message = record["file"], record["message"]
    if record["line"] is not None:
        place += f":{record['line']}:{record['column']}"
    elif record["offset"]:
        message = f"at byte {record['offset']}, {message}"
    if not record["sensitive"]:
        message += " (this test does not run the code)"
    severity = "warning" if record["sensitive"] else "note"
    return f"{place}: {severity}: {message}; {record['advice']} [{record['kind']}]"


def main(args: argparse.Namespace) -> int:
    for path in args.paths:
        if not path.exists():
            raise UserError(f"no file or folder at '{path}'")
    files = list(dict.fromkeys(file for path in args.paths for file in _files(path)))
    records: list[dict[str, Any]] = []
    sensitive: dict[Path, bool] = {}
    inputs: set[Path] = set()
    status = 0
    for file in files:
        try:
            report = audit_file(file, notes=args.json or not args.list)
        except (OSError, DamagedError) as error:
            reason = getattr(error, "strerror", error)
            print(f"{file}: error: {reason}", file=sys.stderr)
            status = TROUBLE
            continue
        records += _records(file, report)
        if report.is_sensitive:
            sensitive[file] = report.is_test or file in args.paths
            inputs.update(path.resolve() for path in report.inputs)
    # A test stands for the data files that it reads.
    listed = [
        str(file)
        for file, stands_alone in sensitive.items()
        if stands_alone or file.resolve() not in inputs
    ]

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="surrogateescape")
    if args.json:
        whole = {"files": len(files), "sensitive": listed, "findings": records}
        print(json.dumps(listed if args.list else whole, indent=2))
    elif args.list:
        sys.stdout.writelines(f"{file}\n" for file in listed)
    else:
        sys.stdout.writelines(f"{_diagnostic(record)}\n" for record in records)
        sys.stdout.flush()
        left = sum(r["sensitive"] and not r["repaired"] for r in records)
        print(
            f"{len(listed)} of {len(files)} files depend on byte order; "
            f"constructs that the plugin alone does not repair: {left}",
            file=sys.stderr,
        )
    return status
