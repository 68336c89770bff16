"""Reads a test's lit directives, and expands their substitutions as lit does."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterator, Sequence

from . import findings
from .findings import Finding

#: These stand for lit's paths, which may hold anything that a shell would split.
TEST, FOLDER, TEMP, TEMP_FOLDER = "\ue000", "\ue001", "\ue002", "\ue003"
_PERCENT = "\ue004"
_PATHS = {"s": TEST, "S": FOLDER, "p": FOLDER, "t": TEMP, "T": TEMP_FOLDER}
_SPELLINGS = str.maketrans(
    {TEST: "%s", FOLDER: "%S", TEMP: "%t", TEMP_FOLDER: "%T", _PERCENT: "%"}
)

# lit takes a keyword anywhere in a line, whatever the file's comments look like.
_DIRECTIVE = re.compile(r"(RUN|DEFINE|XFAIL|UNSUPPORTED|REQUIRES):([^\n\r]*)")
_KEYWORDS = ("RUN:", "DEFINE:", "XFAIL:", "UNSUPPORTED:", "REQUIRES:")
_BIG_ENDIAN_FEATURE = re.compile(r"byteorder|endian|s390|systemz|sparc|aix|zos", re.I)
_DEFINED = re.compile(r"%\{[\w:-]+\}")
_PATH = re.compile(r"%/?([sSptT])(?![A-Za-z])|%\{/?([sSptT]):real\}")
_LINE_NUMBER = re.compile(r"%\(line[ \d+-]*\)")
_SUBSTITUTION = re.compile(r"%(?:\{[^{}\s]*\}?|[/:]?[A-Za-z_][\w-]*)")
_MAX_NESTING = 20
_MAX_GROWTH = 20_000


def spell(text: str) -> str:
    """A part of an expanded line, as a test would write it."""
    return text.translate(_SPELLINGS)


@dataclasses.dataclass(frozen=True)
class Line:
    """A RUN line with its continuations."""

    offset: int
    written: str
    expanded: str
    #: A substitution that is left in it.
    unknown: str | None

    def finding(self, kind: findings.Kind, word: str, message: str) -> Finding:
        """Points at `word`, or at the line if a substitution brought that in."""
        column = max(0, self.written.find(spell(word), 0, 4000))
        return Finding(kind, self.offset + column, spell(message))


def _expand(
    text: str, defined: dict[str, str], substitutions: Sequence[tuple[str, object]]
) -> str:
    text = text.replace("%%", _PERCENT)
    room = _MAX_GROWTH

    def look_up(name: re.Match[str]) -> str:
        nonlocal room
        value = defined.get(name[0], name[0])
        room -= len(value)
        return value if room > 0 else name[0]

    for _ in range(_MAX_NESTING):
        text, before = _DEFINED.sub(look_up, text), text
        if text == before:
            break
    for pattern, replacement in substitutions:
        text = re.sub(pattern, str(replacement), text.replace("%%", _PERCENT))
    text = _PATH.sub(lambda path: _PATHS[path[1] or path[2]], text)
    return _LINE_NUMBER.sub("1", text).replace("%{fs-sep}", "/")


def _directives(text: str) -> Iterator[re.Match[str]]:
    starts = sorted(
        match.start()
        for keyword in _KEYWORDS
        if keyword in text
        for match in re.finditer(keyword, text)
    )
    end = -1
    for start in starts:
        if start > end and (directive := _DIRECTIVE.match(text, start)):
            end = directive.end()
            yield directive


class RunLines:
    def __init__(
        self, text: str, substitutions: Sequence[tuple[str, object]] = ()
    ) -> None:
        self.lines: list[Line] = []
        self._conditions: list[re.Match[str]] = []
        groups: list[list[re.Match[str]]] = []
        for directive in _directives(text):
            if directive[1] not in ("RUN", "DEFINE"):
                self._conditions.append(directive)
            elif groups and groups[-1][-1][2].rstrip().endswith("\\"):
                groups[-1].append(directive)
            else:
                groups.append([directive])

        defined: dict[str, str] = {}
        for group in groups:
            joined = " ".join(part[2].strip().removesuffix("\\") for part in group)
            if group[0][1] == "DEFINE":
                name, _, value = joined.partition("=")
                defined[name.strip()] = value.strip().replace("%%", _PERCENT)
                continue
            expanded = _expand(joined, defined, substitutions)
            unknown = _SUBSTITUTION.search(expanded)
            start = group[0].end(2) - len(group[0][2].lstrip())
            self.lines.append(
                Line(
                    start,
                    text[start : group[-1].end()],
                    expanded.replace(_PERCENT, "%"),
                    unknown[0] if unknown else None,
                )
            )

    @property
    def is_test(self) -> bool:
        return bool(self.lines)

    def markers(self) -> Iterator[Finding]:
        for condition in self._conditions:
            if _BIG_ENDIAN_FEATURE.search(condition[2]):
                message = (
                    f"{condition[1]} singles out a byte order or a big-endian host"
                )
                yield Finding(findings.MARKER, condition.start(), message)
