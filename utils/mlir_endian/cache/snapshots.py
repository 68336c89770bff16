"""The state of files and of whole folders, as digests that are quick to get again."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import hashlib
import json
import os
import stat
import time
from collections.abc import Iterator

from ..execution.sandbox import LITS_OWN

#: A file that has changed since then may have been read in either state. Its time
#: lags behind the clock by up to a tick of the kernel's.
_RUN_STARTED = time.time_ns() - 20_000_000

#: Hashing a file of this size takes longer than looking its digest up.
_LARGE = 1 << 16

#: These change as a suite is used. What a test reads in them counts all the same.
_NEVER_LISTED = {*LITS_OWN, ".git", ".svn", "__pycache__"}

#: By each file's identity: all that are known, and those that this run has used.
_digests: dict[str, str] = {}
_used: dict[str, str] = {}


def digest(data: object) -> str:
    return hashlib.sha256(ascii(data).encode()).hexdigest()


def recall_digests(text: bytes) -> None:
    with contextlib.suppress(ValueError, TypeError):
        _digests.update(json.loads(text))


def large_digests() -> bytes:
    """What spares the next run the reading of large files."""
    large = {k: v for k, v in _used.items() if int(k.partition(" ")[0]) >= _LARGE}
    return json.dumps(large, sort_keys=True).encode()


def _identify(info: os.stat_result) -> str:
    return f"{info.st_size} {info.st_dev} {info.st_ino} {info.st_ctime_ns}"


def state(path: str, is_listed: bool = False) -> str:
    """All that a test can learn from `path`, but for its times and its owner."""
    try:
        info = os.stat(path)
        if stat.S_ISDIR(info.st_mode):
            content = digest(sorted(os.listdir(path))) * is_listed
        elif stat.S_ISREG(info.st_mode):
            if (identity := _identify(info)) not in _digests:
                hasher = hashlib.sha256()
                with open(path, "rb") as file:
                    for piece in iter(functools.partial(file.read, 1 << 20), b""):
                        hasher.update(piece)
                _digests[identity] = hasher.hexdigest()
            content = _digests[identity]
            if info.st_ctime_ns < _RUN_STARTED:
                _used[identity] = content
        else:
            content = ""
        found = f"{info.st_mode:o} {content}"
    except OSError as error:
        found = f"error {error.errno}"
    return f"{found} {os.readlink(path)}" if os.path.islink(path) else found


def is_settled(path: str, is_listed: bool) -> bool:
    """Whether `path` has been as it is for the whole of this run."""
    places = [path]
    while (above := os.path.dirname(places[-1])) != places[-1]:
        places.append(above)
    # What has gone shows only in the time of the folder that it was in.
    found = next(place for place in places if os.path.exists(place))
    is_bare = found == path and os.path.isdir(path) and not is_listed
    times = [os.lstat(place).st_ctime_ns for place in places if os.path.islink(place)]
    times += [os.stat(found).st_ctime_ns] * (not is_bare)
    return max(times, default=0) < _RUN_STARTED


@dataclasses.dataclass(frozen=True)
class Folder:
    """Some of the files in a folder, whether or not a test is seen to use them."""

    path: str
    #: Without this, only the names in the folder count.
    has_contents: bool = True
    is_deep: bool = False
    #: Files with these endings are left out, but for those below an `inputs` name.
    suffixes: tuple[str, ...] = ()
    inputs: frozenset[str] = frozenset()
    #: Real paths that are left out.
    ignored: frozenset[str] = frozenset()

    def _files(self, folder: str, is_input: bool, seen: set[str]) -> Iterator[str]:
        real = os.path.realpath(folder)
        if real in seen or not os.access(folder, os.R_OK) or not os.path.isdir(folder):
            return
        seen.add(real)
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
            if entry.name in _NEVER_LISTED or f"{real}/{entry.name}" in self.ignored:
                continue
            is_kept = is_input or entry.name in self.inputs
            if self.is_deep and entry.is_dir():
                yield entry.path
                yield from self._files(entry.path, is_kept, seen)
            elif is_kept or not entry.name.endswith(self.suffixes):
                yield entry.path

    def _identities(self) -> dict[str, str]:
        found = {}
        for path in (
            self._files(self.path, False, set()) if self.has_contents else [self.path]
        ):
            try:
                info = os.stat(path)
                is_told_by_name = stat.S_ISDIR(info.st_mode) and self.has_contents
                found[path] = "" if is_told_by_name else _identify(info)
            except OSError:
                found[path] = ""
        return found

    @functools.cache  # noqa: B019
    def _take(self) -> tuple[dict[str, str], str]:
        identities = self._identities()
        states = [(path, state(path, not self.has_contents)) for path in identities]
        return identities, digest(states)

    @property
    def digest(self) -> str:
        """Of what it held when this run first asked."""
        return self._take()[1]

    def is_unchanged(self) -> bool:
        return self._identities() == self._take()[0]
