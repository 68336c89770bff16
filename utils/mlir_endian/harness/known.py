"""A file of tests that may differ from the reference, each with its reason."""

from __future__ import annotations

import dataclasses
import fnmatch
import functools
import glob
import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from .. import whole_file
from ..errors import UserError
from . import records
from .verdict import DIVERGED, HOST_ONLY, KNOWN, PASSING, STALE, UNSTABLE

#: A name that was pasted from lit starts with its suite's.
_ENTRY = re.compile(
    r'\s*(?:(?P<quoted>"(?:[^"\\]|\\.)*")\s*|(?:[^:]* :: )?(?P<bare>(?:(?!\s#)[^:])*))'
    r":(?P<reason>.*)",
    re.S,
)
_COMMENT = re.compile(r"(^|\s)#.*", re.S)


def _names(path: str, folder: str) -> Iterator[str]:
    """A test's path from its suite's `folder`, and then from each folder above."""
    parts = Path(path).parts
    starts = range(min(len(Path(folder).parts), len(parts) - 1), -1, -1)
    return (Path(*parts[start:]).as_posix() for start in starts)


@dataclasses.dataclass(frozen=True)
class KnownDifference:
    glob: str
    reason: str
    file: Path
    line: int

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"

    def _fits(self, path: str, folder: str) -> bool:
        names = _names(path, folder)
        return any(n == self.glob or fnmatch.fnmatchcase(n, self.glob) for n in names)

    def matches(self, test: Any) -> bool:
        return self._fits(test.getSourcePath(), records.suite_folder(test))


def _read_lines(file: Path, encoding: str) -> list[str]:
    """With their line ends as they are."""
    with file.open(encoding=encoding, errors="surrogateescape", newline="") as stream:
        lines = stream.readlines()
    if any("\0" in line for line in lines):
        raise UserError(f"{file}: this seems to be UTF-16; save it as UTF-8")
    return lines


def _parse(line: str) -> tuple[str, str]:
    """The pattern and the reason, either of which is empty if it cannot be read."""
    if not (match := _ENTRY.fullmatch(line)):
        return "", ""
    if match["quoted"]:
        try:
            pattern = json.loads(match["quoted"])
        except ValueError:
            return "", ""
    else:
        pattern = match["bare"].strip().strip("\"'")
    if pattern.endswith("/"):
        pattern += "*"
    reason = re.sub(r"\s#(?!\d).*", "", match["reason"]).strip()
    return pattern.removeprefix("./"), reason


def read(file: Path) -> tuple[KnownDifference, ...]:
    entries = []
    for number, line in enumerate(_read_lines(file, "utf-8-sig"), 1):
        if _COMMENT.sub("", line).strip():
            pattern, reason = _parse(line)
            if not pattern or not reason:
                raise UserError(f"{file}:{number}: expected 'GLOB: reason'")
            entries.append(KnownDifference(pattern, reason, file, number))
    return tuple(entries)


def find(entries: Sequence[KnownDifference], test: Any) -> KnownDifference | None:
    return next((entry for entry in entries if entry.matches(test)), None)


def _agrees(test: Any) -> bool:
    code = test.result.code
    is_compared = records.of_result(test.result).compared
    return is_compared and code in PASSING and code is not UNSTABLE


def stale(
    entries: Sequence[KnownDifference], tests: Sequence[Any]
) -> dict[KnownDifference, list[Any]]:
    """Each entry that no longer excuses any test, and the tests that show it."""
    found = {}
    for entry in entries:
        # A test that was skipped, or is another shard's, may still differ.
        own = [t for t in tests if entry.matches(t) and t.result.code is not HOST_ONLY]
        if own and all(map(_agrees, own)) and not _fits_another(entry, tests):
            found[entry] = own
    return found


def fail(entry: KnownDifference, tests: Sequence[Any]) -> None:
    for result in (test.result for test in tests):
        reason = f"{entry.place}: '{entry.glob}' no longer differs; remove it"
        result.code, result.output, records.of_result(result).reason = (
            STALE,
            reason,
            reason,
        )


@functools.cache
def _files_below(folder: Path) -> list[str]:
    return [os.path.join(f, name) for f, _, names in os.walk(folder) for name in names]


def _fits_another(entry: KnownDifference, tests: Sequence[Any]) -> bool:
    """Whether it is for a test of these suites that the run was not given."""
    suffixes = tuple({suffix for test in tests for suffix in test.config.suffixes})
    given = {test.getSourcePath() for test in tests}
    suites = {(t.suite.source_root, records.of_test(t).named_folder) for t in tests}
    for root, is_bare in suites:
        # A suite with no config may be a part of the one that the file is for.
        is_part = is_bare and Path(root).is_relative_to(entry.file.parent)
        for file in _files_below(entry.file.parent if is_part else Path(root)):
            is_test = file.endswith(suffixes) and "/Inputs/" not in file
            folder = os.path.dirname(file) if is_bare else root
            if is_test and file not in given and entry._fits(file, folder):
                return True
    return False


def unmatched(
    entries: Sequence[KnownDifference], tests: Sequence[Any]
) -> list[KnownDifference]:
    """`tests` are all that were found, in whichever shard."""
    left = (entry for entry in entries if not any(map(entry.matches, tests)))
    return [entry for entry in left if not _fits_another(entry, tests)]


def _spell(test: Any, tests: Sequence[Any]) -> str:
    """A pattern for `test` alone, as a line starts with it."""
    for name in _names(test.getSourcePath(), test.suite.source_root):
        entry = KnownDifference(glob.escape(name), "", Path(), 0)
        if sum(map(entry.matches, tests)) == 1:
            break
    if re.fullmatch(r"[\w/.+@=,()-]+( [\w/.+@=,()-]+)*", entry.glob):
        return entry.glob
    return json.dumps(entry.glob, ensure_ascii=not entry.glob.isprintable())


def update(file: Path, tests: Sequence[Any]) -> tuple[int, int]:
    """Adds and removes entries, and says how many. All other lines stay as they are."""
    lines, entries = ["# GLOB: reason\n"], []
    if file.exists():
        lines, entries = _read_lines(file, "utf-8"), list(read(file))
    gone = {entry.line for entry in stale(entries, tests)}
    end = "\r\n" if lines and lines[0].endswith("\r\n") else "\n"
    kept = [line for number, line in enumerate(lines, 1) if number not in gone]
    added = sorted(
        f"{_spell(test, tests)}: {records.of_result(test.result).reason}{end}"
        for test in tests
        if test.result.code in (DIVERGED, KNOWN)
        and records.of_result(test.result).may_be_known
        and not find(entries, test)
    )
    if added and kept and not kept[-1].endswith(("\n", "\r")):
        kept[-1] += end
    whole_file.write(file, "".join(kept + added).encode(errors="surrogateescape"))
    return len(added), len(gone)
