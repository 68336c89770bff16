"""Reads printed IR and diagnostics: what a line is about, and which blobs there are."""

from __future__ import annotations

import collections
import dataclasses
import re
from collections.abc import Container, Sequence

_GENERIC_OPERATION = re.compile(r'\s*(?:%[^="]*= )?"([^"]+)"\(')
_DIAGNOSTIC = re.compile(r"(.+?:\d+:\d+): (?:error|warning|remark|note): ")
_NAMED_IN_DIAGNOSTIC = re.compile(
    r"'([\w.]+)' op |see current operation: (?:%[^=\"]*= )?\"([^\"]+)\""
)
_SOURCE_OPERATION = re.compile(
    r'(?:^|[={])\s*"?([A-Za-z_]\w*(?:\.\w+)+(?!\w|"?\s*=)|module\b)'
)
_FILE_LOCATION = re.compile(r'"((?:[^"\\]|\\.)*)":(\d+):(\d+)')
_WITHIN_SPLIT = re.compile(r"within split at (.*):(\d+) offset (?::(\d+):(\d+))?")
_ALIAS = re.compile(r"[#!][A-Za-z_][\w$]*(?![\w$.<])")
_DEFINITION = re.compile(r'([#!][\w$.]+) = |\s+"?([\w$.-]+)"?: "0x')
_BLOB_USE = re.compile(r'dense_resource<"?([^<>"]+)"?>')
#: A blob starts with four bytes that give its alignment.
_BLOB_ENTRY = re.compile(r'"?([\w$.-]+)"?\s*:\s*"0x[0-9A-Fa-f]{8}([0-9A-Fa-f]*)"')
_NAME = re.compile(r"[%#!][\w$.-]+")
_DEFINED_NAMES = re.compile(r"\s*([%#!][\w$.:-]+(?:, %[\w$.:-]+)*) = ")
_BLOCK_ARGUMENT = re.compile(r"(%[\w$.-]+): ")
_LOCATION_ALIAS = re.compile(r"^#loc\d* = .*|#loc\d*")


@dataclasses.dataclass(frozen=True)
class Place:
    operation: str | None = None
    #: As file:line:column.
    location: str | None = None


def _unescape(name: str) -> str:
    data = re.sub(
        rb"\\([0-9A-F]{2}|\\)",
        lambda match: b"\\" if match[1] == b"\\" else bytes.fromhex(match[1].decode()),
        name.encode(errors="replace"),
    )
    return data.decode(errors="replace")


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _location(lines: Sequence[str], index: int) -> str | None:
    """Resolves the trailing loc(...) of a line, through aliases defined after it."""
    pending, seen = [lines[index].rpartition(" loc(")[2]], set()
    while pending:
        text = pending.pop(0)
        if match := _FILE_LOCATION.search(text):
            file, line, column = _unescape(match[1]), match[2], match[3]
            # An implicit module is at line 0.
            return file if line == "0" else f"{file}:{line}:{column}"
        for alias in re.findall(r"#loc\d*\b", text):
            if alias not in seen:
                seen.add(alias)
                nearest = [*lines[index:], *reversed(lines[:index])]
                pending += [t for t in nearest if t.startswith(f"{alias} = ")][:1]
    return None


def _operation(lines: Sequence[str], index: int) -> Place | None:
    """An operation with regions has its name on one line and the rest on another."""
    start = end = index
    depth = _indent(lines[index])
    while start > 0 and not (
        _indent(lines[start]) <= depth and _GENERIC_OPERATION.match(lines[start])
    ):
        if lines[index].lstrip()[:1] not in ("}", "^"):
            return None
        start -= 1
    if not (name := _GENERIC_OPERATION.match(lines[start])):
        return None
    if lines[start].endswith("({"):
        closing = " " * _indent(lines[start]) + "})"
        later = (i for i in range(index, len(lines)) if lines[i].startswith(closing))
        end = next(later, index)
    return Place(name[1], _location(lines, end) if " loc(" in lines[end] else None)


def in_source(line: str) -> str | None:
    """The name of the operation that a line of the user's file starts."""
    match = _SOURCE_OPERATION.search(line[:500])
    return {"module": "builtin.module"}.get(match[1], match[1]) if match else None


def _diagnostic(lines: Sequence[str], index: int) -> Place | None:
    if not (match := _DIAGNOSTIC.match(lines[index])):
        return None
    named = _NAMED_IN_DIAGNOSTIC.search("\n".join(lines[index : index + 4]))
    quoted = lines[index + 1] if index + 1 < len(lines) else ""
    return Place(named[1] or named[2] if named else in_source(quoted), match[1])


def defined_name(line: str) -> str | None:
    """The alias or resource that a line defines."""
    match = _DEFINITION.match(line)
    return match[1] or match[2] if match else None


def uses(line: str, name: str) -> bool:
    if name[0] in "#!":
        return name in _ALIAS.findall(line)
    return f"<{name}>" in line or f'<"{name}">' in line


def locate(lines: Sequence[str], index: int) -> Place:
    """For a line of diagnostics, or of IR in the generic form with locations."""
    if index >= len(lines):
        return Place()
    if name := defined_name(lines[index]):
        # Aliases come before their users, and resources after.
        order = (
            range(index + 1, len(lines)) if name[0] in "#!" else range(index, -1, -1)
        )
        index = next((i for i in order if uses(lines[i], name)), index)
    place = _diagnostic(lines, index) or _operation(lines, index) or Place()
    if split := _WITHIN_SPLIT.fullmatch(place.location or ""):
        line = int(split[2]) + int(split[3] or 1) - 1
        return Place(place.operation, f"{split[1]}:{line}:{split[4] or 1}")
    return place


def locate_text(lines: Sequence[str], text: str) -> Place:
    """For the first line that has `text` in it."""
    return locate(
        lines, next((i for i, t in enumerate(lines) if text in t), len(lines))
    )


def _operations(lines: Sequence[str]) -> list[int]:
    """A hash of each line, in which a name stands for the line that defines it."""
    meanings: dict[str, str] = {}
    hashes = []
    for line in lines:
        line = _LOCATION_ALIAS.sub("", line)
        for name in _BLOCK_ARGUMENT.findall(line):
            meanings.pop(name, None)
        defined = _DEFINED_NAMES.match(line)
        rest = line[defined.end() :] if defined else line
        hashes.append(hash(_NAME.sub(lambda m: meanings.get(m[0], m[0]), rest)))
        for index, name in enumerate(_NAME.findall(defined[1]) if defined else ()):
            meanings[name] = f"<{hashes[-1]} {index}>"
    return hashes


def is_reordering(reference: Sequence[str], target: Sequence[str]) -> bool:
    """Whether both have the same operations on the same operands, in another order."""
    a, b = _operations(reference), _operations(target)
    if a == b or collections.Counter(a) != collections.Counter(b):
        return False
    moved = (line for line, x, y in zip(reference, a, b) if x != y)
    return any(_DEFINED_NAMES.match(line) or in_source(line) for line in moved)


def _blob_digits(text: str) -> dict[str, str]:
    return dict(_BLOB_ENTRY.findall(text.partition("{-#")[2]))


def blob_names(text: str) -> list[str]:
    """The blobs that `inline_blobs` would replace."""
    digits = _blob_digits(text)
    return [name for name in dict.fromkeys(_BLOB_USE.findall(text)) if name in digits]


def inline_blobs(text: str, only: Container[str] | None = None) -> str:
    """Rewrites blobs as literals, in place, so that no line of the file moves."""

    def inline_part(part: str) -> str:
        digits = {
            k: v for k, v in _blob_digits(part).items() if only is None or k in only
        }
        return _BLOB_USE.sub(
            lambda use: f'dense<"0x{digits[use[1]]}">' if use[1] in digits else use[0],
            part,
        )

    # Each part of a split file has its own, and may use the same names.
    return "#-}".join(map(inline_part, text.split("#-}")))
