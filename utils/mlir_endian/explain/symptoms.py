"""Recognizes output that differs only in ways that are not byte order."""

from __future__ import annotations

import decimal
import re
from collections.abc import Sequence

from ..audit.findings import Kind, Repair
from . import values
from .values import Element

BACK_END = Kind(
    "back-end",
    Repair.NONE,
    "try a newer LLVM, or list the test in a known-differences file (lit --known)",
)
NAN_SIGN = Kind(
    "nan-sign", Repair.NONE, "accept either sign, as the pattern {{-?}}nan does"
)
ROUNDING = Kind("rounding", Repair.NONE, "check fewer digits, or allow a tolerance")
OPERATION_ORDER = Kind(
    "operation-order",
    Repair.NONE,
    "C++ leaves the order of evaluating arguments open, and GCC's differs between "
    "processors, so split a call such as create<A>(create<B>(...), create<C>(...)) "
    "into statements; if there is none, look for a loop over a hashed container",
)
HOST_NAME = Kind(
    "host-name",
    Repair.NONE,
    "give the tool a fixed target, or leave that line unchecked",
)

_HOST_NAME = re.compile(r"x86[-_]64|s390|systemz|aarch64|powerpc|sparc|Host CPU", re.I)
_BACK_END_ERROR = re.compile(
    r"LLVM ERROR: (?:Cannot select|Do not know how to|Unsupported|Unable to)"
    r"|JIT session error: Symbols not found|<inline asm>"
    r"|couldn't allocate .* for constraint",
    re.I,
)
#: The quiet NaN of f16, bf16, f32 and f64, as programs, MLIR and LLVM print it.
_NAN = re.compile(r"-?\bnan\b|(?<=0x)([HR]?)[7F](E00|FC0|FC00000|FF80{12})\b", re.I)
#: The last of the six digits that a program prints is at most 1e-5 of the value.
_ROUNDING_ERROR = decimal.Decimal("2e-5")
_REASONS = {
    BACK_END: "LLVM's back end for this processor lacks what the program uses",
    NAN_SIGN: "processors differ in the sign of a NaN that an operation makes",
    ROUNDING: "floats differ in their last digits, as processors and libraries do",
}


def _is_rounded(element: Element) -> bool:
    # A program prints a whole float as it does an integer, so one may be that.
    if isinstance(element.reference, int) and isinstance(element.target, int):
        return False
    a, b = decimal.Decimal(element.reference), decimal.Decimal(element.target)
    return a.is_finite() and b.is_finite() and abs(a - b) <= abs(a) * _ROUNDING_ERROR


def _of_line(reference: str, target: str) -> Kind | None:
    reference, target = (_NAN.sub(r"NaN\1\2", line) for line in (reference, target))
    if reference == target:
        return NAN_SIGN
    mismatch = values.compare_lines(reference, target)
    is_rounded = mismatch.elements and all(map(_is_rounded, mismatch.elements))
    return ROUNDING if is_rounded and not mismatch.pattern else None


def find(streams: Sequence[tuple[str, str]]) -> tuple[Kind, str] | None:
    """What accounts for every difference between each pair of texts, and why."""
    kinds: list[Kind | None] = []
    for reference, target in streams:
        if _BACK_END_ERROR.search(target) and not _BACK_END_ERROR.search(reference):
            return BACK_END, _REASONS[BACK_END]
        a, b = reference.split("\n"), target.split("\n")
        if len(a) != len(b):
            kinds.append(None)
        kinds += (_of_line(*pair) for pair in zip(a, b) if pair[0] != pair[1])
    found = [kind for kind in dict.fromkeys(kinds) if kind]
    if not found or None in kinds:
        return None
    return found[0], ", and ".join(_REASONS[kind] for kind in found)


def names_the_host(reference: str, target: str) -> bool:
    return bool(_HOST_NAME.search(reference) and _HOST_NAME.search(target))
