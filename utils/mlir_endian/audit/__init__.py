"""Finds what depends on byte order in a file, without running any tool."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..platform.platforms import Platform
from . import contents, findings, flags, rule, run_lines, tensorflow, usage
from .contents import Scanner
from .declarations import Declarations
from .declarations import load as load_declarations
from .findings import DamagedError, Finding
from .run_lines import RunLine, Substitutions
from .toolset import Toolset
from .usage import Usage


@dataclasses.dataclass
class Report:
    """What the audit of one file found."""

    path: Path
    #: The file's content, with one character for each byte, or None if it is binary.
    text: str | None
    usage: Usage
    #: The constructs that depend on byte order.
    findings: list[Finding] = dataclasses.field(default_factory=list)
    #: What was not understood.
    gaps: list[Finding] = dataclasses.field(default_factory=list)
    #: A report on each other file that its RUN lines name.
    inputs: list[Report] = dataclasses.field(default_factory=list)

    def add(self, found: Sequence[Finding]) -> None:
        for finding in sorted(dict.fromkeys(found), key=lambda each: each.offset):
            if finding.kind.is_gap:
                self.gaps.append(finding)
            else:
                self.findings.append(finding)

    def affects_result(self, finding: Finding) -> bool:
        return self.usage.may_execute or not finding.kind.needs_execution

    @property
    def is_sensitive(self) -> bool:
        """Whether a construct in it or its inputs is known to depend on byte order."""
        return any(map(self.affects_result, self.findings)) or any(
            each.is_sensitive for each in self.inputs
        )

    @property
    def is_clear(self) -> bool:
        return not self.gaps and not self.is_sensitive


def _scan(path: Path, data: bytes, scanner: Scanner, is_parsed: bool) -> Report:
    """The scanner's report on a file, whatever its RUN lines are."""
    text, found = None, contents.scan_binary(path, data)
    if found is None:
        text = data.decode("latin-1")
        found = list(scanner.scan_text(path, text, is_parsed))
    if scanner.usage.is_routed:
        found = list(tensorflow.route(found, data, is_text=text is not None))
    report = Report(path, text, scanner.usage)
    report.add(found)
    return report


def _scan_input(path: Path, scanner: Scanner) -> Report:
    try:
        return _scan(path, path.read_bytes(), scanner, is_parsed=False)
    except (OSError, DamagedError) as error:
        # Not an error, since tests feed their tools bad files on purpose.
        reason = str(getattr(error, "strerror", error))
        gap = Finding(findings.UNKNOWN_FORMAT, 0, reason)
        return Report(path, None, scanner.usage, gaps=[gap])


def _declared_tools(
    lines: Sequence[RunLine], declared: Declarations
) -> Iterator[Finding]:
    for line in lines:
        for word, *_ in line.commands:
            name = Path(word).name.removesuffix(".exe")
            if entry := declared.find("sensitive tool", name):
                yield line.finding(findings.DECLARED, word, entry.describe(name))


def _gaps(
    lines: Sequence[RunLine], toolset: Toolset, declared: Declarations
) -> list[Finding]:
    """What the rule does not understand in RUN lines, where each first occurs."""
    by_message: dict[str, Finding] = {}
    for line in lines:
        found = list(rule.check_pipeline(line))
        for gap in found or rule.check_commands(line, toolset, declared):
            by_message.setdefault(gap.message, gap)
    return list(by_message.values())


def _audit_test(
    path: Path, data: bytes, scanner: Scanner, substitutions: Substitutions | None
) -> Report:
    text, toolset, declared = data.decode("latin-1"), scanner.toolset, scanner.declared
    lines = list(run_lines.read(text, substitutions or ()))
    gaps = _gaps(lines, toolset, declared)
    if substitutions is None:
        gaps += rule.check_unseen_substitutions(path, lines[0])
    scanner = dataclasses.replace(
        scanner, usage=usage.of_test(lines, toolset, declared, is_understood=not gaps)
    )
    report = _scan(path, data, scanner, is_parsed=not gaps)
    definitions = run_lines.read(text, keyword="DEFINE:")
    sensitive_flags = flags.scan([*lines, *definitions], text, declared)
    report.add([*gaps, *sensitive_flags, *_declared_tools(lines, declared)])
    for file in dict.fromkeys(usage.named_files(path, lines)):
        report.inputs.append(_scan_input(file, scanner))
    if not report.is_sensitive:
        report.add(list(rule.check_processor(path, text)))
    return report


def audit_file(
    path: Path,
    *,
    notes: bool = True,
    hex_threshold: int | None = None,
    declarations: Sequence[Path] = (),
    substitutions: Substitutions | None = None,
    toolset: Toolset | None = None,
    may_be_prose: bool = False,
) -> Report:
    """Without `notes`, may leave out what cannot affect the test's result.

    With `hex_threshold` the caller knows the command, and no RUN line is read.
    With `may_be_prose`, text that is no test need not be of a known format.
    Raises OSError or DamagedError for a file that cannot be read, and UserError for
    bad declarations.
    """
    data = path.read_bytes()
    scanner = Scanner(
        load_declarations(declarations, path),
        toolset or Toolset(),
        Usage() if hex_threshold is None else Usage(hex_threshold=hex_threshold),
        notes,
    )
    if hex_threshold is None and contents.is_test(path, data):
        return _audit_test(path, data, scanner, substitutions)
    return _scan(path, data, scanner, is_parsed=not may_be_prose)


def may_depend_on_byte_order(
    path: Path,
    *,
    platform: Platform | None = None,
    declarations: Sequence[Path] = (),
    substitutions: Substitutions | None = None,
    search_path: str | None = None,
    launchers: Sequence[Path] = (),
) -> bool:
    """False only for a lit test that the rule in rule.py lets us skip.

    `substitutions` and `search_path` are those of the test's config and its PATH.
    `launchers` are folders whose programs start the platform's tools of the same
    names. Raises UserError for bad declarations.
    """
    try:
        report = audit_file(
            path,
            notes=False,
            declarations=declarations,
            substitutions=substitutions,
            toolset=Toolset(platform, search_path, tuple(map(Path, launchers))),
        )
    except (OSError, DamagedError, re.error):
        return True
    # With no RUN line, it is the suite's format that knows what to do with it.
    return not (report.usage.is_tested and report.is_clear)
