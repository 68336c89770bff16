"""The state of files and of whole folders, as digests that are quick to get again."""

from __future__ import annotations

import contextlib
import dataclasses
import errno
import functools
import hashlib
import json
import os
import stat
import time
from collections.abc import Iterator
from typing import NamedTuple

from ..execution.sandbox import LITS_OWN

#: A file that has changed since then may have been read in either state. Its time
#: lags behind the clock by up to a tick of the kernel's.
_RUN_STARTED = time.time_ns() - 20_000_000

#: Hashing a file of this size takes longer than looking its digest up.
_LARGE = 1 << 16

#: These change as a suite is used. What a test reads in them counts all the same.
_NEVER_LISTED = {*LITS_OWN, ".git", ".svn", "__pycache__"}

#: Digests by a file's identity: all that are known, and those that this run has used.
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


def _digest_of_file(path: str, info: os.stat_result) -> str:
    identity = _identify(info)
    if identity not in _digests:
        hasher = hashlib.sha256()
        with open(path, "rb") as file:
            while piece := file.read(1 << 20):
                hasher.update(piece)
        _digests[identity] = hasher.hexdigest()
    if info.st_ctime_ns < _RUN_STARTED:
        _used[identity] = _digests[identity]
    return _digests[identity]


def _digest_of_listing(folder: str) -> str:
    with os.scandir(folder) as entries:
        names = [(e.name, os.readlink(e) if e.is_symlink() else "") for e in entries]
    return digest(sorted(names))


@functools.cache
def _links_to(path: str) -> tuple[tuple[str, str], ...]:
    """Each link on the way to `path` and its target, when this run first asked."""
    parent = os.path.dirname(path)
    if parent == path:
        return ()
    links = _links_to(parent)
    try:
        target = os.readlink(path)
    except OSError:
        return links
    links += ((path, target),)
    try:
        os.stat(path)
    except OSError as error:
        if error.errno == errno.ELOOP:
            return links
    return tuple(dict.fromkeys(links + _links_to(os.path.join(parent, target))))


def state(path: str, is_read: bool = False) -> str:
    """All that a test can learn from `path`, but for its times and its owner.

    The names in a folder count only if it `is_read`.
    """
    try:
        info = os.stat(path)
        found = f"{info.st_mode:o} "
        if stat.S_ISREG(info.st_mode):
            found += _digest_of_file(path, info)
        elif stat.S_ISDIR(info.st_mode) and is_read:
            found += _digest_of_listing(path)
    except OSError as error:
        found = f"error {error.errno}"
    return " ".join([found, *(target for _, target in _links_to(path))])


def is_settled(path: str, is_read: bool) -> bool:
    """Whether `path` has been as it is for the whole of this run."""
    if path.startswith("/proc/"):
        return True  # Its times are those of the first look at it.
    # What has gone shows only in the time of the folder that it was in.
    nearest = path
    while not os.path.exists(nearest):
        nearest = os.path.dirname(nearest) or os.curdir
    try:
        times = [os.lstat(link).st_ctime_ns for link, _ in _links_to(path)]
        if is_read or nearest != path or not os.path.isdir(path):
            times.append(os.stat(nearest).st_ctime_ns)
    except OSError:
        return False
    return all(time < _RUN_STARTED for time in times)


def _time_written(path: str) -> int:
    """Zero for a folder, whose time changes with the files that are left out too."""
    try:
        info = os.stat(path)
    except OSError:
        return 0
    return 0 if stat.S_ISDIR(info.st_mode) else info.st_mtime_ns


class Snapshot(NamedTuple):
    """Two digests of a folder."""

    #: Is the same for any copy of the files.
    contents: str
    #: Shows a file that has changed, and then changed back.
    times: str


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

    def snapshot(self) -> Snapshot:
        if not self.has_contents:
            return Snapshot(state(self.path, is_read=True), times="")
        paths = list(self._files(self.path, False, set()))
        contents = digest([(path, state(path)) for path in paths])
        return Snapshot(contents, digest(list(map(_time_written, paths))))

    @functools.cache  # noqa: B019
    def first_snapshot(self) -> Snapshot:
        """What it held when this process first asked."""
        return self.snapshot()
