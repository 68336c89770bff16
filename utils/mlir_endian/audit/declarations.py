"""Reads what a project declares about its own tools, flags and operations."""

from __future__ import annotations

import dataclasses
import fnmatch
import functools
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..errors import UserError

#: A file of this name holds for the tests in its folder and below.
FILE_NAME = "endian-audit.cfg"

_UPSTREAM = Path(__file__).with_name("upstream.cfg")
_HEADS = (
    "understood tool",
    "understood filter",
    "understood flag",
    "understood op",
    "sensitive tool",
    "sensitive flag",
    "sensitive op",
)
_NAME = re.compile(r"[\w$.+*?-]+")
_VERSIONED = re.compile(r"(understood flag)@(\d{1,4}(?:,\d{1,4})*)")


@dataclasses.dataclass(frozen=True)
class Declaration:
    #: One of _HEADS.
    head: str
    #: A name, or a pattern with * and ?.
    name: str
    reason: str
    is_upstream: bool
    #: The major versions of MLIR that it holds for, or none if it holds for all.
    versions: tuple[int, ...] = ()

    def describe(self, name: str) -> str:
        message = f"{name} is declared sensitive"
        return f"{message}: {self.reason}" if self.reason else message


class Declarations:
    def __init__(self, entries: Sequence[Declaration]) -> None:
        self._heads = {entry.head for entry in entries}
        self._patterns = [e for e in entries if "*" in e.name or "?" in e.name]
        self._named: dict[str, list[Declaration]] = {}
        for entry in entries:
            self._named.setdefault(entry.name, []).append(entry)
        self._all = functools.cache(self._matches)

    def _matches(self, head: str, name: str) -> list[Declaration]:
        return [
            entry
            for entry in (*self._named.get(name, ()), *self._patterns)
            if entry.head == head and fnmatch.fnmatchcase(name, entry.name)
        ]

    def has_any(self, head: str) -> bool:
        return head in self._heads

    def knows(self, noun: str, name: str) -> bool:
        verbs = ("understood", "sensitive")
        return any(self.find(f"{verb} {noun}", name) for verb in verbs)

    def find(self, head: str, name: str) -> Declaration | None:
        return next(iter(self._all(head, name)), None)

    def why_unknown(self, flag: str, tool: str, version: int | None) -> str | None:
        """Why a flag or pass is not understood in that version of MLIR, if so."""
        if not self.knows("flag", flag):
            return f"'{flag}' is not a known flag or pass of {tool}"
        entries = self._all("understood flag", flag)
        checked = sorted({each for entry in entries for each in entry.versions})
        if not entries or version in checked or not all(e.versions for e in entries):
            return None
        actual = f"MLIR {version}" if version else "an unknown version"
        return (
            f"'{flag}' was checked only on MLIR {', '.join(map(str, checked))}, and "
            f"{tool} is of {actual}"
        )


def _parse(file: Path) -> Iterator[Declaration]:
    try:
        text = file.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise UserError(f"{file}: {getattr(error, 'strerror', error)}") from None
    head, versions = "", tuple[int, ...]()
    for number, line in enumerate(text.split("\n"), 1):
        names, _, reason = line.partition("#")[0].partition(":")
        words = names.split()
        if not words and not reason:
            continue
        first = " ".join(words[:2])
        if not head or not line[0].isspace() or first.partition("@")[0] in _HEADS:
            head, versions, words = first, (), words[2:]
            if match := _VERSIONED.fullmatch(head):
                head, versions = match[1], tuple(map(int, match[2].split(",")))
        if head not in _HEADS or not words:
            raise UserError(
                f"{file}:{number}: expected names after one of: {', '.join(_HEADS)}"
            )
        for word in words:
            name = word.lstrip("-") if head.endswith("flag") else word
            if not _NAME.fullmatch(name):
                raise UserError(
                    f"{file}:{number}: '{word}' is not a name; give names without "
                    "folders or values, and put spaces between them"
                )
            yield Declaration(head, name, reason.strip(), file == _UPSTREAM, versions)


@functools.lru_cache(maxsize=64)
def _load(files: tuple[Path, ...], stamps: tuple[object, ...]) -> Declarations:
    return Declarations([entry for file in files for entry in _parse(file)])


def load(files: Sequence[Path], test: Path | None = None) -> Declarations:
    """Upstream's, those in `files`, and those found in the folders above `test`."""
    folders = Path(os.path.abspath(test)).parents if test else ()
    found = filter(os.path.isfile, (folder / FILE_NAME for folder in folders))
    own = [*map(Path, files), *found]
    try:
        stamps = [(s.st_ino, s.st_mtime_ns, s.st_size) for s in map(os.stat, own)]
    except OSError as error:
        raise UserError(f"{error.filename}: {error.strerror}") from None
    return _load((*own, _UPSTREAM), tuple(stamps))
