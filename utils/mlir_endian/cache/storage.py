"""The cache's folder, which other runs and the user's own files may share.

Each file is one version of a subject, such as a test on a platform. Its first line
names the file that the subject comes from.
"""

from __future__ import annotations

import collections
import contextlib
import dataclasses
import json
import os
import re
from pathlib import Path

from .. import whole_file
from ..execution import scratch
from .snapshots import digest

#: Enough to go back and forth between branches, or between sets of lit's parameters.
_VERSIONS_KEPT = 3

_SECONDS_KEPT_UNUSED = 30 * 24 * 3600

#: With a dot before it, it is a draft that a killed run has left.
_OWN_NAME = re.compile(r"\.?mlir-endian-([0-9a-f]{24})-[0-9a-f]{40}(\.\d+)?")

#: The names and the first bytes of the files that earlier releases wrote.
_OLD_FILES = {
    r"test-[0-9a-f]{64}": rb'\{"verdict": \{"code": ',
    r"digests": rb'\{"\d+ \d+ \d+ \d+": "[0-9a-f]{64}"',
}


def name_for(subject: object, version: object) -> str:
    return f"mlir-endian-{digest(subject)[:24]}-{digest(version)[:40]}"


@dataclasses.dataclass(frozen=True)
class Storage:
    folder: Path

    def write(self, name: str, origin: str, data: bytes) -> None:
        """It is pruned once the file `origin` has gone."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            whole_file.write(
                self.folder / name, f"{json.dumps(origin)}\n".encode() + data
            )
        except OSError as error:
            message = f"cannot write to the cache in {self.folder}: {error.strerror}"
            scratch.warn_once(scratch.root(), "cache", message)

    def read(self, name: str) -> bytes:
        """Empty if there is no such file. Reading one counts as using it."""
        data = b""
        with contextlib.suppress(OSError):
            data = (self.folder / name).read_bytes().partition(b"\n")[2]
            os.utime(self.folder / name)
        return data

    def remove(self, name: str) -> None:
        with contextlib.suppress(OSError):
            (self.folder / name).unlink()

    def prune(self) -> None:
        """Spares what other shards and platforms use, as each has its own subjects."""
        versions = collections.defaultdict(list)
        for file in self.folder.glob("*") if os.path.isdir(self.folder) else ():
            # Another run may be pruning too.
            with contextlib.suppress(OSError):
                if match := _OWN_NAME.fullmatch(file.name):
                    versions[match[1]].append((file.stat().st_mtime, file))
                elif _is_of_old_release(file):
                    file.unlink()
        # A folder that CI restores may have any times, so the newest stands for now.
        now = max((time for each in versions.values() for time, _ in each), default=0)
        for files in versions.values():
            for rank, (time, file) in enumerate(sorted(files, reverse=True)):
                is_old = rank >= _VERSIONS_KEPT or now - time > _SECONDS_KEPT_UNUSED
                if is_old or _has_lost_origin(file):
                    self.remove(file.name)


def _is_of_old_release(file: Path) -> bool:
    for name, start in _OLD_FILES.items():
        if re.fullmatch(name, file.name) and file.is_file() and not file.is_symlink():
            with file.open("rb") as stream:
                return bool(re.match(start, stream.read(256)))
    return False


def _has_lost_origin(file: Path) -> bool:
    try:
        with file.open("rb") as stream:
            return not os.path.lexists(json.loads(stream.readline()))
    except (OSError, ValueError, TypeError):
        return False  # Another run may still be writing it.
