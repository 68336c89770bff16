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


@dataclasses.dataclass(frozen=True)
class Declaration:
    #: One of _HEADS.
    head: str
    #: A name, or a pattern with * and ?.
    name: str
    reason: str
    is_upstream: bool

    def describe(self, name: str) -> str:
        return f"{name} is declared sensitive" + (self.reason and f": {self.reason}")


class Declarations:
    def __init__(self, entries: Sequence[Declaration]) -> None:
        self._heads = {entry.head for entry in entries}
        self._patterns = [e for e in entries if "*" in e.name or "?" in e.name]
        self._found: dict[tuple[str, str], Declaration | None] = {
            (entry.head, entry.name): entry for entry in reversed(entries)
        }

    def has_any(self, head: str) -> bool:
        return head in self._heads

    def knows(self, noun: str, name: str) -> bool:
        verbs = ("understood", "sensitive")
        return any(self.find(f"{verb} {noun}", name) for verb in verbs)

    def find(self, head: str, name: str) -> Declaration | None:
        if (head, name) not in self._found:
            matches = (
                entry
                for entry in self._patterns
                if entry.head == head and fnmatch.fnmatchcase(name, entry.name)
            )
            self._found[head, name] = next(matches, None)
        return self._found[head, name]


def _parse(file: Path) -> Iterator[Declaration]:
    try:
        text = file.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise UserError(f"{file}: {getattr(error, 'strerror', error)}") from None
    head = None
    for number, line in enumerate(text.split("\n"), 1):
        names, _, reason = line.partition("#")[0].partition(":")
        words = names.split()
        if not words and not reason:
            continue
        if not head or not line[0].isspace() or " ".join(words[:2]) in _HEADS:
            head, words = " ".join(words[:2]), words[2:]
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
            yield Declaration(head, name, reason.strip(), file == _UPSTREAM)


@functools.lru_cache(maxsize=64)
def _load(files: tuple[Path, ...], versions: tuple[object, ...]) -> Declarations:
    return Declarations([entry for file in files for entry in _parse(file)])


def load(files: Sequence[Path], test: Path | None = None) -> Declarations:
    """Upstream's, those in `files`, and those found in the folders above `test`."""
    folders = Path(os.path.abspath(test)).parents if test else ()
    found = filter(os.path.isfile, (folder / FILE_NAME for folder in folders))
    own = [*map(Path, files), *found]
    try:
        versions = [(s.st_ino, s.st_mtime_ns, s.st_size) for s in map(os.stat, own)]
    except OSError as error:
        raise UserError(f"{error.filename}: {error.strerror}") from None
    return _load((*own, _UPSTREAM), tuple(versions))
