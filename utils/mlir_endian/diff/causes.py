"""Matches a divergence with what the audit finds in the input, to name its cause."""

from __future__ import annotations

import dataclasses
import re

from .. import audit
from ..audit import findings
from ..audit.constants import DEFAULT_HEX_THRESHOLD
from ..audit.findings import DamagedError, Finding, Kind, Repair
from . import listing
from .invocation import Invocation
from .listing import Place
from .stages import Divergence

#: The constructs that can go wrong at each stage, likeliest first.
_SUSPECTS = {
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
}
_HOST_NAME = re.compile(r"x86[-_]64|s390|systemz|aarch64|powerpc|sparc|Host CPU", re.I)
_REPORT_IT = "look for code that reads raw bytes, such as getRawData or a cast pointer"


@dataclasses.dataclass(frozen=True)
class Cause:
    text: str
    advice: str
    kind: Kind | None = None
    #: Where the audit found the construct.
    place: Place = dataclasses.field(default_factory=Place)


def _audit(invocation: Invocation) -> list[tuple[Finding, Place]]:
    given = invocation.matching("mlir-print-elementsattrs-with-hex-if-larger")
    number = re.fullmatch(r"-?\d+", given[-1].value or "") if given else None
    try:
        threshold = int(number[0]) if number else DEFAULT_HEX_THRESHOLD
        report = audit.audit_file(invocation.input, hex_threshold=threshold)
    except (OSError, DamagedError):
        return []
    name = "<stdin>" if invocation.reads_stdin else str(invocation.input)
    if (text := report.text) is None:
        return [(finding, Place(None, name)) for finding in report.findings[:100]]
    located = []
    for finding in report.findings[:100]:
        start = text.rfind("\n", 0, finding.offset) + 1
        line = text[start : start + 500].partition("\n")[0]
        # The test's own RUN lines are not the command that was given.
        if "RUN:" not in line:
            position = (
                f"{text.count(chr(10), 0, start) + 1}:{finding.offset - start + 1}"
            )
            located.append(
                (finding, Place(listing.in_source(line), f"{name}:{position}"))
            )
    return located


def _line_of(place: Place) -> int:
    match = re.search(r":(\d+):\d+$", place.location or "")
    return int(match[1]) if match else 0


def _suspect(
    divergence: Divergence, invocation: Invocation, *, executes: bool, stock: bool
) -> tuple[Finding, Place] | None:
    kinds = _SUSPECTS[divergence.stage]
    if executes and divergence.stage == "output":
        kinds = (findings.BITCAST, findings.PUNNING, *kinds[1:])
    line = _line_of(divergence.place)

    def rank(suspect: tuple[Finding, Place]) -> tuple[bool, bool, int, int]:
        kind = suspect[0].kind
        is_ruled_out = not stock and kind.repair is Repair.PLUGIN
        has_other_type = divergence.mismatch.component not in suspect[0].message.split()
        distance = line and abs(_line_of(suspect[1]) - line)
        return is_ruled_out, has_other_type, distance, kinds.index(kind)

    suspects = [suspect for suspect in _audit(invocation) if suspect[0].kind in kinds]
    return min(suspects, key=rank) if suspects else None


def _advice(kind: Kind, stock: bool) -> str:
    if kind.repair is not Repair.PLUGIN:
        return kind.advice
    if stock:
        return "load the plugin, which repairs this"
    return f"the plugin should repair this, so please report it, or {_REPORT_IT}"


def explain(
    divergence: Divergence, invocation: Invocation, *, executes: bool, stock: bool
) -> Cause:
    pattern, place = divergence.mismatch.pattern, Place()
    if divergence.mismatch.is_spirv:
        kind, reason = findings.SPIRV_BINARY, "a SPIR-V binary is written in host order"
    elif divergence.is_bytecode:
        kind, reason = findings.BYTECODE, "bytecode holds constants in host order"
    elif divergence.lines and all(map(_HOST_NAME.search, divergence.lines)):
        return Cause(
            "the output names the host, which is not byte order",
            "give the tool a fixed target, or leave that line unchecked",
        )
    elif suspect := _suspect(divergence, invocation, executes=executes, stock=stock):
        kind, reason, place = suspect[0].kind, suspect[0].message, suspect[1]
    elif pattern:
        return Cause(pattern, _REPORT_IT)
    else:
        return Cause(
            "no pattern of byte order was recognized",
            "check that both platforms have the same version of the tool, then "
            + _REPORT_IT,
        )
    text = f"{pattern}; {reason}" if pattern else reason
    return Cause(text, _advice(kind, stock), kind, place)
