"""Just enough of MLIR's syntax to find constructs and their types without a tool."""

from __future__ import annotations

import bisect
import dataclasses
import math
import re

_COMMENT_OR_STRING = re.compile(r'//[^\n\r]*|"[^"\n]*"')
_PLAIN_STRING = re.compile(r'"[\w.$-]*"')
_ALIAS_DEFINITION = re.compile(r"(![\w$.-]+)\s*=\s*")
_ALIAS = re.compile(r"![\w$.-]+")
_SHAPE = re.compile(
    r"(?:tensor|vector|memref|!llvm\.array|array|!llvm\.vec)\s*<\s*"
    r"((?:(?:\d{1,30}|[?*]|\[\s*\d{1,30}\s*\])\s*x\s*){0,1000})"
)
_COMPLEX = re.compile(r"complex\s*<\s*")
_SCALAR = re.compile(r"(?:[su]?i|b?f|tf)(\d{1,8})(?:E\w+)?\b|index\b")
_COLON = re.compile(r"\s*:\s*")
_TYPE_BEFORE = re.compile(r":\s*((?:memref|tensor|vector|!)[^=%@]*)=\s*\Z")
_MAX_NESTING = 12


@dataclasses.dataclass(frozen=True)
class Type:
    """A scalar or shaped type, as a flat run of components."""

    #: The spelling of a component's type, such as f32 for complex<f32>.
    component: str
    #: A component's width, or None for a dialect's own type.
    bits: int | None
    #: Components in one element.
    parts: int = 1
    #: The number of elements, or None for a dynamic shape.
    count: int | None = 1
    is_shaped: bool = False

    @property
    def width(self) -> int:
        """Bytes that store one component, or 0 if that is not known."""
        return ((self.bits or 0) + 7) // 8

    @property
    def is_odd_width(self) -> bool:
        """Whether stock MLIR's hex conversion mishandles such components."""
        return self.width not in (0, 1, 2, 4, 8)


def without_escapes(text: str) -> str:
    """Blanks escaped quotes, so that a simple pattern finds strings of any size."""
    for escape in ("\\\\", '\\"', "\\'"):
        text = text.replace(escape, "~~")
    return text


def _blank(match: re.Match[str]) -> str:
    text = match[0]
    if text[0] == "/":
        return " " * len(text)
    # Hex data and the names of generic operations are strings too.
    return text if _PLAIN_STRING.fullmatch(text) else f'"{"~" * (len(text) - 2)}"'


class Source:
    """MLIR text. `code` has comments and free-form strings blanked in place."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.code = _COMMENT_OR_STRING.sub(_blank, without_escapes(text))
        self._aliases: dict[str, list[int]] = {}
        for match in _ALIAS_DEFINITION.finditer(self.code):
            self._aliases.setdefault(match[1], []).append(match.end())

    def type_at(self, offset: int, depth: int = 0) -> Type | None:
        """The type that starts at `offset`, with aliases resolved."""
        if depth > _MAX_NESTING:
            return None
        if scalar := _SCALAR.match(self.code, offset):
            bits = 32 if scalar[0] == "tf32" else int(scalar[1] or 64)
            return Type(scalar[0], bits)
        if pair := _COMPLEX.match(self.code, offset):
            part = self.type_at(pair.end(), depth + 1)
            return part and dataclasses.replace(part, parts=2 * part.parts)
        if shape := _SHAPE.match(self.code, offset):
            element = self.type_at(shape.end(), depth + 1) or Type("?", None)
            is_static = not set(shape[1]) & set("?*[")
            count = math.prod(map(int, re.findall(r"\d+", shape[1])))
            parts = element.parts * (element.count or 1)
            return Type(
                element.component,
                element.bits,
                parts,
                count if is_static else None,
                is_shaped=True,
            )
        if alias := _ALIAS.match(self.code, offset):
            # Each part of a split file may define the name anew.
            definitions = self._aliases.get(alias[0], [])
            if index := bisect.bisect_left(definitions, offset):
                return self.type_at(definitions[index - 1], depth + 1)
            return Type(alias[0], None)
        return None

    def type_of_attribute(self, start: int, end: int) -> Type | None:
        """The type that follows an attribute or, as in memref.global, precedes it."""
        if colon := _COLON.match(self.code, end):
            return self.type_at(colon.end())
        window = max(0, start - 500)
        if before := _TYPE_BEFORE.search(self.code, window, start):
            return self.type_at(before.start(1))
        return None
