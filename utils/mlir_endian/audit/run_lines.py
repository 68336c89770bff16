"""Splits a test's RUN lines into commands and words."""

from __future__ import annotations

import dataclasses
import os
import re
from collections.abc import Iterator, Sequence

from .findings import Finding, Kind

#: As in a lit config: pairs of a pattern and its replacement.
Substitutions = Sequence[tuple[str, object]]

_QUOTED = re.compile(r"""'[^']*'|"[^"\\$`]*["]""")
_TOKEN = re.compile(
    rf"""
    (?P<harmless> 2>&1 | [12&]?>\s*/dev/null(?![^\s|]) | <(?=\s*%s) )
    | --crash\b
    | (?P<word> (?: [^\s|&;<>$`\\'"] | {_QUOTED.pattern} )+ )
    | (?P<pipe> \|(?!\|) )
    | [|&<>]+ | \S
    """,
    re.VERBOSE | re.ASCII,
)


@dataclasses.dataclass(frozen=True)
class RunLine:
    """A RUN line with its continuations."""

    offset: int
    #: The file's text from `offset` to the end of the last continuation.
    written: str
    #: What lit runs, except that its own substitutions, such as %s, remain.
    expanded: str
    #: The words of each command of the pipeline, without quotes or a leading `not`.
    commands: list[list[str]]
    #: The first piece of shell syntax that a plain pipeline does not have.
    shell_syntax: str | None

    def finding(self, kind: Kind, word: str, message: str) -> Finding:
        """Points at `word`, or at the line if a substitution brought that in."""
        column = max(0, self.written.find(word, 0, 4000))
        return Finding(kind, self.offset + column, message)


def _split(line: str) -> tuple[list[list[str]], str | None]:
    """The commands of a line, and the first shell syntax that is not plain."""
    commands: list[list[str]] = [[]]
    shell_syntax = None
    for token in _TOKEN.finditer(line):
        if token.lastgroup == "word":
            word = _QUOTED.sub(lambda quoted: quoted[0][1:-1], token[0])
            if commands[-1] or word != "not":
                commands[-1].append(word)
        elif token.lastgroup == "pipe":
            commands.append([])
        elif token.lastgroup != "harmless":
            shell_syntax = shell_syntax or token[0]
    return [words for words in commands if words], shell_syntax


def _joined(text: str, keyword: str) -> Iterator[tuple[int, int, str]]:
    """The start, end and content of each directive, with continuations joined."""
    parts: list[str] = []
    start = end = 0
    for match in re.finditer(f"{keyword}(.*)", text):
        if not parts:
            start = match.end() - len(match[1].lstrip())
        end, part = match.end(), match[1].rstrip(" \t\r")
        parts.append(part.removesuffix("\\"))
        if not part.endswith("\\"):
            yield start, end, "".join(parts)
            parts = []
    if parts:
        yield start, end, "".join(parts) + "\\"


def read(
    text: str, substitutions: Substitutions = (), keyword: str = "RUN:"
) -> Iterator[RunLine]:
    """`text` has one character for each byte of the file."""
    for start, end, content in _joined(text, keyword):
        line = os.fsdecode(content.encode("latin-1"))
        for pattern, replacement in substitutions:
            line = re.sub(pattern, str(replacement), line)
        yield RunLine(start, text[start:end], line, *_split(line))
