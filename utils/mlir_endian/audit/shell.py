"""Splits a RUN line into commands, as far as lit's shell and a POSIX one agree."""

from __future__ import annotations

import dataclasses
import re

_TOKEN = re.compile(
    r"(?P<joint>\|[|&]?|&&|;)|(?P<duplicate>\d?>&\d\b)|(?P<redirect><|[\d&]?>>?&?)"
    r"""|(?P<word>(?:[^\s"'\\|&;<>]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+)|(?P<other>\S)"""
)
_QUOTING = re.compile(r"""\\(.)|'([^']*)'|"((?:[^"\\]|\\.)*)"|([^\\'"]+)""")
_EXPANSION = re.compile(r"\$[\w({]|`")


class ShellError(Exception):
    """A line does more than run commands with fixed arguments."""


@dataclasses.dataclass
class Command:
    words: list[str] = dataclasses.field(default_factory=list)
    #: The files of its redirections.
    reads: list[str] = dataclasses.field(default_factory=list)
    writes: list[str] = dataclasses.field(default_factory=list)
    appends: list[str] = dataclasses.field(default_factory=list)
    is_piped_into: bool = False


def _unquote(part: re.Match[str]) -> str:
    if expansion := _EXPANSION.search(part[3] or part[4] or ""):
        raise ShellError(f"the shell expands '{expansion[0]}'")
    return part[part.lastindex or 0]


def split(line: str) -> list[Command]:
    commands = [Command()]
    target = commands[-1].words
    for token in _TOKEN.finditer(line):
        command, text = commands[-1], token[0]
        if token["word"]:
            target.append(_QUOTING.sub(_unquote, text))
            target = command.words
        elif token["other"] or target is not command.words:
            raise ShellError(f"the command has a stray {text}")
        elif token["joint"]:
            commands.append(Command(is_piped_into=text in ("|", "|&")))
            target = commands[-1].words
        elif text == "<":
            target = command.reads
        elif token["redirect"]:
            target = command.appends if ">>" in text else command.writes
    return [command for command in commands if command != Command()]
