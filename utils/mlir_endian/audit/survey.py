"""Audits many files, and gives the result in the form of the JSON report."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..errors import UserError
from . import Report, audit_file, declarations
from .findings import FOREIGN_FORMAT, DamagedError, Kind, Repair
from .toolset import Toolset
from .usage import Usage


@dataclasses.dataclass(frozen=True)
class LocatedFinding:
    """The fields are those of a finding in the JSON report."""

    file: str
    line: int | None
    column: int | None
    offset: int
    kind: str
    message: str
    repaired: bool
    repair: str
    advice: str
    sensitive: bool
    understood: bool


@dataclasses.dataclass
class Survey:
    files_read: int = 0
    #: The files that may depend on byte order.
    listed: list[str] = dataclasses.field(default_factory=list)
    #: Those of them in which no sensitive construct was found.
    not_understood: list[str] = dataclasses.field(default_factory=list)
    findings: list[LocatedFinding] = dataclasses.field(default_factory=list)
    #: Why each file that could not be read could not.
    errors: dict[Path, str] = dataclasses.field(default_factory=dict)

    @property
    def unrepaired(self) -> list[LocatedFinding]:
        return [each for each in self.findings if each.sensitive and not each.repaired]


def _raise(error: OSError) -> None:
    raise error


def _files(path: Path) -> Iterator[Path]:
    if not path.exists():
        raise UserError(f"no file or folder at '{path}'")
    if not path.is_dir():
        yield path
        return
    for folder, subfolders, names in os.walk(path, onerror=_raise):
        subfolders[:] = sorted(name for name in subfolders if name[0] != ".")
        files = (Path(folder, name) for name in sorted(names) if name[0] != ".")
        yield from filter(Path.is_file, files)


def _is_repaired(kind: Kind, usage: Usage) -> bool:
    if kind.repair is Repair.PLUGIN:
        return usage.are_tools_seen and not usage.unrepaired_tool
    return kind.repair is Repair.HARNESS


def _advice(kind: Kind, usage: Usage) -> str:
    if kind.repair is not Repair.PLUGIN:
        return kind.advice
    if not usage.are_tools_seen:
        return "needs the plugin, and the RUN lines could not be checked for it"
    if tool := usage.unrepaired_tool:
        return f"needs the plugin, which '{tool}' is not known to load"
    if tool := usage.relinked_tool:
        return kind.advice.replace("the plugin", f"the harness's copy of {tool}", 1)
    if usage.is_tested:
        return kind.advice
    return f"in a tool that loads it, {kind.advice}"


def _locate(report: Report) -> Iterator[LocatedFinding]:
    text = report.text
    line, line_start, counted = 1, 0, 0
    for finding in sorted(report.findings + report.gaps, key=lambda f: f.offset):
        offset, kind, message = finding.offset, finding.kind, finding.message
        if text is not None:
            line += text.count("\n", counted, offset)
            line_start = max(line_start, text.rfind("\n", counted, offset) + 1)
            counted = offset
        yield LocatedFinding(
            file=str(report.path),
            line=None if text is None else line,
            column=None if text is None else offset - line_start + 1,
            offset=offset,
            kind=kind.name,
            message=f"not understood: {message}" if kind.is_gap else message,
            repaired=_is_repaired(kind, report.usage),
            repair=kind.repair.value,
            advice=_advice(kind, report.usage),
            sensitive=report.affects_result(finding),
            understood=not kind.is_gap,
        )


def _refuse_foreign(report: Report) -> None:
    for gap in report.gaps:
        if gap.kind is FOREIGN_FORMAT:
            raise DamagedError(gap.message)


def run(
    paths: Sequence[Path], declared: Sequence[Path], toolset: Toolset, notes: bool
) -> Survey:
    """Audits files and folders. `declared` are more files of declarations."""
    files = dict.fromkeys(file for path in paths for file in _files(path))
    declarations.load(declared)
    survey, named = Survey(files_read=len(files)), set(paths)
    reports = []
    for file in files:
        try:
            report = audit_file(
                file,
                notes=notes,
                declarations=declared,
                toolset=toolset,
                may_be_prose=file not in named,
            )
            # In a folder or a test, such a file may be meant for another tool.
            if file in named and not report.usage.is_tested:
                _refuse_foreign(report)
        except (OSError, DamagedError) as error:
            survey.errors[file] = str(getattr(error, "strerror", error))
            continue
        if report.findings or report.gaps or report.inputs:
            reports.append(report)

    # A test stands for the data files that it names.
    inputs = {each.path.resolve() for report in reports for each in report.inputs}
    for report in reports:
        is_data = not report.usage.is_tested and report.path not in named
        if is_data and report.path.resolve() in inputs:
            continue
        for each in (report, *report.inputs):
            survey.findings += _locate(each)
        if not report.is_clear:
            survey.listed.append(str(report.path))
            if not report.is_sensitive:
                survey.not_understood.append(str(report.path))
    survey.findings = list(dict.fromkeys(survey.findings))
    return survey
