"""Finds what depends on byte order in a file, without running any tool."""

from __future__ import annotations

import dataclasses
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..platforms import Platform
from . import casts, constants, findings, tensorflow
from .findings import DamagedError, Finding
from .run_lines import RunLines
from .syntax import Source

_BYTECODE_MAGIC = b"ML\xefR"
_SPIRV_MAGICS = (b"\x03\x02\x23\x07", b"\x07\x23\x02\x03")
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1a]")
_TEXT_PROTO_SUFFIXES = (".pbtxt", ".pb", ".textproto", ".txtpb", ".prototxt")
#: Languages in which only lit's directives mean anything to us.
_OTHER_SUFFIX = re.compile(r"\.(bzl|c|cc|cfg|cmake|cpp|h|inc|ll|md|py|rst|sh|td|toy)")


@dataclasses.dataclass
class Report:
    """What the audit of one file found."""

    findings: list[Finding]
    #: The file's content, or None if it is binary.
    text: str | None = None
    is_test: bool = False
    may_execute: bool = True
    #: The files that its RUN lines read.
    inputs: list[Path] = dataclasses.field(default_factory=list)

    def affects_result(self, finding: Finding) -> bool:
        return self.may_execute or not finding.kind.needs_execution

    @property
    def is_sensitive(self) -> bool:
        return any(map(self.affects_result, self.findings))


def _scan_binary(path: Path, data: bytes) -> list[Finding] | None:
    """The findings in a binary file, or None if it is text."""
    if data.startswith(_BYTECODE_MAGIC):
        message = "bytecode holds constants in the order of the host that wrote it"
        return [Finding(findings.BYTECODE, 0, message)]
    if data.startswith(_SPIRV_MAGICS):
        message = "a SPIR-V binary is read in host order"
        return [Finding(findings.SPIRV_BINARY, 0, message)]
    if data[4:8] == b"TFL3":
        return list(tensorflow.scan_tflite(data))
    if not _CONTROL_BYTE.search(data, 0, 512):
        return None
    try:
        return tensorflow.scan_proto(data)
    except DamagedError:
        if path.suffix == ".pb":
            raise
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise DamagedError("this is UTF-16, which MLIR cannot read; save it as UTF-8")
    return None if path.suffix == ".mlir" or b"RUN:" in data[:512] else []


def _scan_text(
    path: Path, text: str, threshold: int, as_if_run: bool = True
) -> Iterator[Finding]:
    if _OTHER_SUFFIX.fullmatch(path.suffix):
        return
    if path.suffix != ".mlir":
        yield from tensorflow.scan_text(text)
    if path.suffix in _TEXT_PROTO_SUFFIXES:
        return
    has_constants = constants.is_candidate(text)
    has_casts = casts.is_candidate(text, as_if_run)
    if has_constants or has_casts:
        source = Source(text)
        if has_constants:
            yield from constants.scan(source, threshold)
        if has_casts:
            yield from casts.scan(source)


def _scan_input(path: Path, offset: int, threshold: int) -> Iterator[Finding]:
    """One finding for each kind in a file that a RUN line reads."""
    try:
        data = path.read_bytes()
        found = _scan_binary(path, data)
    except (OSError, DamagedError):
        return  # Tests feed their tools bad files on purpose.
    if found is None:
        found = list(_scan_text(path, data.decode("latin-1"), threshold))
    for finding in {finding.kind: finding for finding in reversed(found)}.values():
        yield Finding(finding.kind, offset, f"in '{path.name}', {finding.message}")


def audit_file(
    path: Path, *, notes: bool = True, hex_threshold: int | None = None
) -> Report:
    """Without `notes`, may leave out what cannot affect the test's result.

    Raises OSError or DamagedError for a file that cannot be read.
    """
    data = path.read_bytes()
    if (found := _scan_binary(path, data)) is not None:
        return Report(sorted(found, key=lambda finding: finding.offset))
    # One character for each byte, which is also how MLIR counts columns.
    text = data.decode("latin-1")
    lines = RunLines(text)
    threshold = lines.hex_threshold if hex_threshold is None else hex_threshold
    found = list(lines.scan(text))
    report = Report(found, text, lines.is_test, lines.may_execute)
    found += _scan_text(path, text, threshold, notes or report.may_execute)
    for offset, file in lines.inputs(path):
        file = Path(os.path.normpath(file))
        if file not in report.inputs and not file.samefile(path):
            report.inputs.append(file)
            found += _scan_input(file, offset, threshold)
    if lines.is_test and not report.is_sensitive:
        found += lines.markers()
    found.sort(key=lambda finding: finding.offset)
    return report


def is_sensitive(path: Path) -> bool:
    """Whether a test's result may depend on byte order. An unreadable one may."""
    try:
        return audit_file(path, notes=False).is_sensitive
    except (OSError, DamagedError):
        return True


def may_depend_on_byte_order(
    path: Path,
    *,
    platform: Platform | None = None,
    declarations: Sequence[Path] = (),
    substitutions: Sequence[tuple[str, object]] | None = None,
    search_path: str | None = None,
    launchers: Sequence[Path] = (),
) -> bool:
    """False only if all of a lit test was understood, and none of it is sensitive.

    `substitutions` and `search_path` are those of the test's config and its PATH.
    `launchers` are folders whose programs start the platform's tools of the same
    names. Raises UserError for a bad file of declarations.
    """
    return True  # No command is understood yet.
