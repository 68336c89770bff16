"""A file of tests that may differ from the reference, each with its reason."""

from __future__ import annotations

import dataclasses
import fnmatch
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import lit.Test

from ..errors import UserError
from .verdicts import KNOWN, STALE, UNSTABLE, facts_of


@dataclasses.dataclass(frozen=True)
class Entry:
    glob: str
    reason: str
    #: The file and line.
    place: str

    def matches(self, test: Any) -> bool:
        """The glob may start with folders that lie above the test's suite."""
        parts = Path(test.getSourcePath()).parts
        starts = range(1, len(parts) - len(test.path_in_suite) + 1)
        return any(fnmatch.fnmatchcase("/".join(parts[i:]), self.glob) for i in starts)


def read(file: Path) -> tuple[Entry, ...]:
    entries = []
    text = file.read_text(encoding="utf-8-sig", errors="replace")
    for number, line in enumerate(text.splitlines(), 1):
        if content := re.sub(r"(^|\s)#.*", "", line).strip():
            glob, _, reason = map(str.strip, content.partition(":"))
            if not glob or not reason:
                raise UserError(f"{file}:{number}: expected 'GLOB: reason'")
            glob = glob.strip("\"'").removeprefix("./")
            entries.append(Entry(glob, reason, f"{file}:{number}"))
    return tuple(entries)


def find(entries: Sequence[Entry], test: Any) -> Entry | None:
    return next((entry for entry in entries if entry.matches(test)), None)


def fail_stale(entries: Sequence[Entry], tests: Sequence[Any]) -> None:
    """Fails the tests of each entry that no longer excuses any of them."""
    # Another shard may have the test that still differs, and an unstable one may.
    may_differ = (KNOWN, UNSTABLE, lit.Test.EXCLUDED, lit.Test.SKIPPED)
    for entry in entries:
        results = [test.result for test in tests if entry.matches(test)]
        if any(result.code in may_differ for result in results):
            continue
        for result in results:
            if facts_of(result).compared and not result.code.isFailure:
                result.code = STALE
                reason = f"{entry.place}: '{entry.glob}' no longer differs; remove it"
                result.output = facts_of(result).reason = reason
