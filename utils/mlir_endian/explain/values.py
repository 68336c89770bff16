"""Finds the first elements that differ in two lines or buffers, and their pattern."""

from __future__ import annotations

import collections
import contextlib
import dataclasses
import decimal
import itertools
import math
import re
import struct
from collections.abc import Iterable, Iterator, Sequence
from typing import AnyStr, Union

from ..audit.syntax import Source, Type

#: A number too large for a float stays a Decimal, as an f80 may be.
Number = Union[int, decimal.Decimal]

#: How many elements, from the first that differs, are searched for a pattern.
_WINDOW = 256
_GROUP_SIZES = (2, 4, 8, 16, 3, 6)
#: The exponent and fraction bits of each float.
_FLOATS = {
    "f16": (5, 10),
    "bf16": (8, 7),
    "tf32": (8, 10),
    "f32": (8, 23),
    "f64": (11, 52),
    "f80": (15, 63),
    "f128": (15, 112),
}
_REORDERED = "the same values in another order"
_SPIRV_MAGICS = (b"\x03\x02\x23\x07", b"\x07\x23\x02\x03")

_NUMBER = re.compile(
    r"(?<![\w%#^@!.])(?:0x([HR]?)([0-9A-Fa-f]+)|-?(?:inf|nan)"
    r"|(-?\d{1,1300})(\.\d*)?([eE][-+]?\d{1,5})?)(?!\w)"
)
_LITERAL = re.compile(r"(?:dense|sparse|array)<([^<>]*)>")
_SCALAR = re.compile(r"[ (\[](-?\d[\w.+-]*) : (\w+)")
_HEX_STRING = re.compile(r'"0x((?:[0-9A-Fa-f]{2})*)"')
_STRING = re.compile(r'"([^"\\]*(?:\\.[^"\\]*)*)"')
_ESCAPE = re.compile(rb"\\([0-9A-Fa-f]{2}|.)")
_FLOAT_TYPE = re.compile(r"(?:\b|x)(b?f16|t?f32|f64|f80|f128|float|double)\b")


@dataclasses.dataclass(frozen=True)
class Element:
    index: int
    reference: Number
    target: Number


@dataclasses.dataclass(frozen=True)
class Mismatch:
    elements: Sequence[Element] = ()
    #: What the differences have in common, in words.
    pattern: str | None = None
    is_spirv: bool = False
    #: For binary data, where the first element starts.
    offset: int | None = None
    #: The elements' type, where the text gives one.
    component: str | None = None

    @property
    def shows_byte_order(self) -> bool:
        """Values come in another order for many reasons."""
        return self.pattern not in (None, _REORDERED)


def first_difference(a: AnyStr, b: AnyStr) -> int:
    """The length of the common prefix."""
    start, end = 0, min(len(a), len(b))
    while start < end:
        middle = (start + end + 1) // 2
        if a[start:middle] == b[start:middle]:
            start = middle
        else:
            end = middle - 1
    return start


def _float(bits: int, name: str) -> decimal.Decimal:
    exponent_bits, fraction_bits = _FLOATS[name]
    fraction = bits % (1 << fraction_bits)
    # f80 stores the leading bit that the others leave out.
    rest = bits >> (fraction_bits + 1 if name == "f80" else fraction_bits)
    exponent = rest % (1 << exponent_bits)
    sign = "-" if rest >> exponent_bits & 1 else ""
    if exponent == (1 << exponent_bits) - 1:
        return decimal.Decimal("NaN" if fraction else f"{sign}Infinity")
    leading_bit = 1 << fraction_bits if exponent else 0
    significand = decimal.Decimal(f"{sign}{leading_bit + fraction}")
    power = max(exponent, 1) - (1 << exponent_bits - 1) + 1 - fraction_bits
    value = significand * decimal.Decimal(2) ** power
    return value.normalize(decimal.Context(prec=9 if fraction_bits < 24 else 17))


def _numbers(text: str, float_type: str | None) -> Iterator[Number]:
    for match in _NUMBER.finditer(text):
        if match[2]:
            # LLVM IR writes a float as a double, and marks halves with a letter.
            name = {"H": "f16", "R": "bf16"}.get(match[1], float_type)
            if name is None:
                yield int(match[2][:1000], 16)
            else:
                yield _float(int(match[2], 16), name if name in _FLOATS else "f64")
        elif match[3] == match[0]:
            yield int(match[0])
        else:
            yield decimal.Decimal(match[0])


def _decode(data: bytes, type: Type) -> Iterator[Number]:
    for start in range(0, len(data), type.width):
        bits = int.from_bytes(data[start : start + type.width], "little")
        if type.component in _FLOATS:
            yield _float(bits, type.component)
        else:
            size = 1 << (type.bits or 0)
            is_negative = bits % size >= size // 2 and type.component[0] != "u"
            yield bits % size - size if is_negative else bits % size


def _literal_numbers(literal: str, type: Type | None) -> Iterable[Number]:
    digits = _HEX_STRING.search(literal)
    if digits and type and type.width:
        return _decode(bytes.fromhex(digits[1]), type)
    name = _FLOAT_TYPE.search(type.component if type else literal[:8])
    numbers = _numbers(literal, name[1] if name else None)
    if type and "[" not in literal:
        splat = itertools.cycle(numbers)
        return itertools.islice(splat, min((type.count or 1) * type.parts, 1 << 24))
    return numbers


def literals(line: str) -> Iterator[tuple[str, Iterable[Number]]]:
    """The element type and the numbers of each constant in a line of IR."""
    for match in _LITERAL.finditer(line):
        if match[0].startswith("array"):
            name, _, numbers = match[1].partition(":")
            yield name, _numbers(numbers, name if name in _FLOATS else None)
        elif type := Source(line).type_of_attribute(*match.span()):
            yield type.component, _literal_numbers(match[1], type)
    for number, name in _SCALAR.findall(line):
        yield name, _numbers(number, name if name in _FLOATS else None)


def _same(a: Number, b: Number) -> bool:
    return a == b or (a != a and b != b)


def _is_reversed_float(a: float, b: float, size: int) -> bool:
    formats = {2: ("e", "bf16"), 4: ("f",), 8: ("d",)}.get(size, ())
    for format, (x, y) in itertools.product(formats, ((a, b), (b, a))):
        with contextlib.suppress(OverflowError):
            if format == "bf16":
                rounded = int.from_bytes(struct.pack(">f", x), "big") + 0x8000
                bits = (rounded >> 16 & 0xFFFF).to_bytes(2, "big")
                (swapped,) = struct.unpack("<f", b"\0\0" + bits)
            else:
                (swapped,) = struct.unpack(f"<{format}", struct.pack(f">{format}", x))
            # Programs print fewer digits than a float has.
            if math.isclose(swapped, y, rel_tol=1e-3) or _same_nan(swapped, y):
                return True
    return False


def _same_nan(a: float, b: float) -> bool:
    return math.isnan(a) and math.isnan(b)


def _reversed_in(element: Element) -> int | None:
    """The size of the group whose reversal turns one value into the other."""
    a, b = element.reference, element.target
    for size in _GROUP_SIZES:
        limit = 1 << 8 * size
        if (
            isinstance(a, int)
            and isinstance(b, int)
            and (all(-limit // 2 <= value < limit for value in (a, b)))
        ):
            data = (a % limit).to_bytes(size, "little")
            if int.from_bytes(data, "big") == b % limit:
                return size
    is_float = not (isinstance(a, int) and isinstance(b, int))
    for size in (4, 8, 2) if is_float else ():
        with contextlib.suppress(OverflowError):
            if _is_reversed_float(float(a), float(b), size):
                return size
    return None


def _compare_numbers(reference: Iterable[Number], target: Iterable[Number]) -> Mismatch:
    pairs = (Element(i, a, b) for i, (a, b) in enumerate(zip(reference, target)))
    rest = itertools.dropwhile(lambda e: _same(e.reference, e.target), pairs)
    window = list(itertools.islice(rest, _WINDOW))
    differing = [e for e in window if not _same(e.reference, e.target)]
    if not differing:
        return Mismatch()
    size, votes = collections.Counter(map(_reversed_in, differing)).most_common(1)[0]
    later = [element for element in window if element.index]
    is_cut_short = any(e.reference for e in later) and not any(e.target for e in later)
    pattern = None
    if size and 2 * votes > len(differing):
        pattern = f"bytes reversed in groups of {size}"
    elif is_cut_short and (len(later) > 1 or later == window):
        pattern = "every element after the first is zero"
    elif sorted(str(e.reference) for e in window) == sorted(
        str(e.target) for e in window
    ):
        pattern = _REORDERED
    return Mismatch(differing, pattern)


def compare_bytes(reference: bytes, target: bytes) -> Mismatch:
    """Reads both as little-endian words, of the size that explains the most."""
    first = first_difference(reference, target)

    def groups(size: int, start: int) -> Iterator[tuple[bytes, bytes]]:
        end = min(len(reference), len(target), start + _WINDOW * size) - size
        for at in range(start, end + 1, size):
            yield reference[at : at + size], target[at : at + size]

    def explained(size: int, start: int) -> int:
        run = itertools.takewhile(
            lambda g: g[0] in (g[1], g[1][::-1]), groups(size, start)
        )
        return sum(x != y for a, b in run for x, y in zip(a, b))

    starts = [
        (s, first - back)
        for s in _GROUP_SIZES
        for back in range(min(s // 2, first + 1))
    ]
    size, start = max(starts, key=lambda choice: explained(*choice))
    pattern: str | None = f"bytes reversed in groups of {size}"
    if not explained(size, start):
        size, start, pattern = 1, first, None
    elements = [
        Element(index, int.from_bytes(a, "little"), int.from_bytes(b, "little"))
        for index, (a, b) in enumerate(groups(size, start))
        if a != b and (pattern is None or a == b[::-1])
    ]
    return Mismatch(elements, pattern, reference.startswith(_SPIRV_MAGICS), start)


def _string_bytes(string: re.Match[str]) -> bytes:
    if digits := _HEX_STRING.fullmatch(string[0]):
        return bytes.fromhex(digits[1])
    return _ESCAPE.sub(
        lambda m: bytes.fromhex(m[1].decode()) if len(m[1]) == 2 else m[1],
        string[1].encode(errors="replace"),
    )


def _around(pattern: re.Pattern[str], line: str, offset: int) -> re.Match[str] | None:
    return next(
        (m for m in pattern.finditer(line) if m.start() <= offset < m.end()), None
    )


def compare_lines(reference: str, target: str) -> Mismatch:
    offset = first_difference(reference, target)
    a, b = (_around(_LITERAL, line, offset) for line in (reference, target))
    if a and b:
        type = Source(reference).type_of_attribute(*a.span())
        found = _compare_numbers(
            _literal_numbers(a[1], type), _literal_numbers(b[1], type)
        )
        return dataclasses.replace(found, component=type.component if type else None)
    a, b = (_around(_STRING, line, offset) for line in (reference, target))
    if a and b and (a[1].startswith("0x") or "\\" in a[1]):
        return compare_bytes(_string_bytes(a), _string_bytes(b))
    # Elements count from the start of the list that they are in.
    start = max(reference.rfind(mark, 0, offset) for mark in "[<(:=") + 1
    name = _FLOAT_TYPE.search(reference, start) or _FLOAT_TYPE.search(reference)
    float_type = name[1] if name else None
    return _compare_numbers(
        _numbers(reference[start:], float_type), _numbers(target[start:], float_type)
    )
