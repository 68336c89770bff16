"""Recognizes values that are different parts of one wider number."""

from __future__ import annotations

import contextlib
import dataclasses
import itertools
import re
import struct
from collections.abc import Iterable, Iterator

from . import values
from .values import Element, Mismatch, Number

_WIDTHS = (512, 256, 128, 64, 32, 16, 8)
_MOST_NUMBERS = 20_000
_LONGEST_LINE = 1 << 20


def _width(type: str | None) -> int | None:
    match = re.fullmatch(r"[su]?[if](\d+)", type or "")
    return int(match[1]) if match else 64 if type == "index" else None


def _bits(number: Number, width: int) -> int | None:
    if isinstance(number, int):
        fits = -(1 << width - 1) <= number < 1 << width
        return number % (1 << width) if fits else None
    with contextlib.suppress(KeyError, OverflowError):
        packed = struct.pack({32: "<f", 64: "<d"}[width], float(number))
        return int.from_bytes(packed, "little")
    return None


def _constants(lines: Iterable[str]) -> Iterator[tuple[str, int, Number]]:
    for line in dict.fromkeys(lines):
        for type, numbers in values.literals(line[:_LONGEST_LINE]):
            if (width := _width(type)) in _WIDTHS[:-1]:
                yield from ((type, width, each) for each in numbers)


def _split(bits: int, width: int, part: int) -> list[int]:
    return [bits >> shift & (1 << part) - 1 for shift in range(0, width, part)]


def _in_other_half(element: Element) -> bool:
    """As when 32 bits are copied to the start of 64."""
    a, b = _bits(element.reference, 64), _bits(element.target, 64)
    return (
        a is not None and b is not None and _split(a, 64, 32) == _split(b, 64, 32)[::-1]
    )


def recognize(mismatch: Mismatch, lines: Iterable[str]) -> Mismatch:
    """Looks among the constants of `lines` for numbers that have both sides' values."""
    elements = mismatch.elements[:4]
    if not elements or (mismatch.pattern or "").startswith("bytes reversed"):
        return mismatch
    if all(map(_in_other_half, elements)):
        pattern = "the two halves of a 64-bit number have changed places"
        return dataclasses.replace(mismatch, pattern=pattern)
    constants = dict.fromkeys(itertools.islice(_constants(lines), _MOST_NUMBERS))
    known = _width(mismatch.component)
    for part in [known] if known in _WIDTHS else _WIDTHS:
        # What each end of a number gives, for parts of this width.
        sources: dict[tuple[int | None, int | None], tuple[str, int, Number]] = {}
        for type, width, number in constants:
            if width > part and (bits := _bits(number, width)):
                pieces = _split(bits, width, part)
                for pair in zip(pieces, reversed(pieces)):
                    sources.setdefault(pair, (type, width, number))
        pairs = [(_bits(e.reference, part), _bits(e.target, part)) for e in elements]
        if all(pair in sources for pair in pairs):
            type, width, number = sources[pairs[0]]
            share = "half" if width == 2 * part else "part"
            pattern = (
                f"{share} of a wider number: the platforms read opposite ends of "
                f"{number} : {type}"
            )
            return dataclasses.replace(mismatch, pattern=pattern)
    return mismatch
