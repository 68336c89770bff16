"""The constructs of the input that could be behind a divergence, nearest first."""

from __future__ import annotations

import dataclasses
import re

from .. import audit
from ..audit import findings
from ..audit.constants import DEFAULT_HEX_THRESHOLD
from ..audit.findings import DamagedError, Kind
from . import listing
from .listing import Place
from .runner import CommandLine
from .stages import Divergence

#: The constructs that can go wrong at each stage, likeliest first.
_KINDS = {
    "parsing": (
        findings.HEX_LITERAL,
        findings.HEX_SPLAT,
        findings.TF32,
        findings.BYTECODE,
        findings.TENSOR_CONTENT,
        findings.TFLITE_BUFFER,
    ),
    "pass": (
        findings.BLOB,
        findings.UNTYPED_BLOB,
        findings.TF32,
        findings.TENSOR_PROTO,
        findings.CONST_BYTES,
        findings.TF_BITCAST,
        findings.HEX_PRINTING,
        findings.BYTECODE,
    ),
    "output": (
        findings.HEX_PRINTING,
        findings.BLOB,
        findings.UNTYPED_BLOB,
        findings.BYTECODE,
        findings.SPIRV_BINARY,
        findings.TF32,
    ),
    "running": (
        findings.PUNNING,
        findings.BITCAST,
        findings.BLOB,
        findings.UNTYPED_BLOB,
        findings.BYTECODE,
        findings.TF32,
    ),
}


@dataclasses.dataclass(frozen=True)
class Suspect:
    kind: Kind
    text: str
    place: Place = dataclasses.field(default_factory=Place)


def _audit(command_line: CommandLine) -> list[Suspect]:
    given = command_line.matching("mlir-print-elementsattrs-with-hex-if-larger")
    number = re.fullmatch(r"-?\d+", given[-1].value or "") if given else None
    try:
        threshold = int(number[0]) if number else DEFAULT_HEX_THRESHOLD
        report = audit.audit_file(command_line.input, hex_threshold=threshold)
    except (OSError, DamagedError):
        return []
    name = command_line.input_name
    if (text := report.text) is None:
        return [
            Suspect(f.kind, f.message, Place(None, name)) for f in report.findings[:100]
        ]
    located = []
    for finding in report.findings[:100]:
        start = text.rfind("\n", 0, finding.offset) + 1
        line = text[start : start + 500].partition("\n")[0]
        # The test's own RUN lines are not the command that was given.
        if "RUN:" not in line:
            row, column = text.count("\n", 0, start) + 1, finding.offset - start + 1
            place = Place(listing.in_source(line), f"{name}:{row}:{column}")
            located.append(Suspect(finding.kind, finding.message, place))
    return located


def line_of(place: Place) -> int:
    match = re.search(r":(\d+):\d+$", place.location or "")
    return int(match[1]) if match else 0


def of_output(divergence: Divergence) -> Suspect | None:
    """The format of the bytes that differ, if it is known to have a byte order."""
    if divergence.mismatch.is_spirv:
        return Suspect(
            findings.SPIRV_BINARY, "a SPIR-V binary is written in host order"
        )
    if divergence.is_bytecode:
        return Suspect(findings.BYTECODE, "bytecode holds constants in host order")
    return None


def find(
    divergence: Divergence, command_line: CommandLine, stage: str
) -> list[Suspect]:
    line, kinds = line_of(divergence.place), _KINDS[stage]

    def rank(suspect: Suspect) -> tuple[bool, int, int]:
        has_other_type = divergence.mismatch.component not in suspect.text.split()
        distance = line and abs(line_of(suspect.place) - line)
        return has_other_type, distance, kinds.index(suspect.kind)

    found = sorted((s for s in _audit(command_line) if s.kind in kinds), key=rank)
    return [*filter(None, [of_output(divergence)]), *found]
