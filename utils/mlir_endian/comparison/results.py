"""What each run of a recording left, less the noise."""

from __future__ import annotations

import collections
import hashlib
import itertools
import os
import re
import shlex
import signal
from collections.abc import Mapping

from ..execution.recording import Invocation, Recording
from .noise import Cleaner

#: A run's status, streams and files, by name.
Streams = Mapping[str, bytes]

STATUS = "exit status"

#: Processors raise different ones of these for one fault.
_FAULTS = ("SIGBUS", "SIGFPE", "SIGILL", "SIGSEGV", "SIGTRAP")

#: What a JIT leaves for perf, in JITDUMPDIR or in /tmp: machine code and addresses.
_PROFILER_FILE = re.compile(r"/\.debug/jit/[^/]+/jit-\d+\.dump$|/tmp/perf-\d+\.map$")

_REMOVED = b"no file"


def _ending(status: int | None) -> bytes:
    if status is None or status >= 0:
        return b"none" if status is None else b"%d" % status
    is_fault = any(-status == getattr(signal, name) for name in _FAULTS)
    return b"a fault" if is_fault else b"signal %d" % -status


def _value(word: str) -> str:
    return word.partition("=")[2] if word.startswith("-") else word


def _streams(invocation: Invocation, cleaner: Cleaner) -> dict[str, bytes]:
    is_apart = "stderr" in invocation.streams
    return {
        name: cleaner.output(data, [invocation], is_apart and name == "stdout")
        for name, data in invocation.streams.items()
    }


def stream_of(recording: Recording, name: str) -> bytes:
    """A whole stream of a recording's first invocation, less the noise."""
    return _streams(recording.invocations[0], Cleaner(recording)).get(name, b"")


class Result:
    def __init__(
        self, recording: Recording, invocation: Invocation, cleaner: Cleaner
    ) -> None:
        self.recording, self.invocation, self._cleaner = recording, invocation, cleaner
        #: The tool's name, and its arguments.
        self.words = (invocation.name, *map(cleaner.text, invocation.words))
        self.streams = {
            **_streams(invocation, cleaner),
            STATUS: _ending(invocation.status),
        }
        self.unseen = list(invocation.unseen)
        if invocation.status is None:
            self.unseen.append("this command was killed, or was still running")
        #: By path, in the order of their last change.
        self.files: dict[str, bytes] = {}
        for path in sorted(invocation.changed, key=self._time_of):
            version = invocation.after.get(path)
            if version and version.kind == "pipe":
                self.unseen.append(f"it may have written to {cleaner.text(path)}")
            elif not _PROFILER_FILE.search(path):
                data = recording.content(version) if version else None
                if version and data is None:
                    self.unseen.append(f"{cleaner.text(path)} could not be read")
                self.files[path] = self._clean(data)

    @property
    def command(self) -> str:
        return shlex.join(self.words)

    def _time_of(self, path: str) -> int:
        version = self.invocation.after.get(path)
        return int(version.name.rpartition("-")[2] or 0) if version else 0

    def _clean(self, data: bytes | None) -> bytes:
        # What a run is seen to change may be another's output, in one pipeline.
        runs = self.recording.invocations
        return _REMOVED if data is None else self._cleaner.output(data, runs)

    def _outcomes(self, path: str) -> set[bytes]:
        """What `path` held as the run ended, or came to hold by another's writing."""
        later = itertools.islice(self.recording.contents(self.invocation, path), 2)
        version, own = self.invocation.after.get(path), self.files.get(path)
        if own is None:
            return set(map(self._clean, later))
        if version and not version.is_settled:
            return {own, *(d for d in map(self._clean, later) if d.startswith(own))}
        return {own}

    def _named(self, renames: Mapping[str, str]) -> dict[str, str]:
        """For each name to show, the file's path."""
        named: dict[str, str] = {}
        for path in self.files:
            name = self._cleaner.text(path)
            for old, new in renames.items():
                name = name.replace(old, new)
            while name in named:
                name += " again"
            named[name] = path
        return named

    def is_shared(self, stream: str) -> bool:
        """Whether it is a file that both platforms, and all repeats, find in turn."""
        path = self._named({}).get(stream.removeprefix("file '").removesuffix("'"))
        return bool(path and not path.startswith(f"{self.recording.state}/"))

    def seen_as(self, model: Result) -> Streams:
        """All that the run left, under the names that `model` has for its files."""
        pairs = zip(map(_value, self.words), map(_value, model.words))
        folders = tuple(
            each._cleaner.text(each.invocation.folder) for each in (self, model)
        )
        renames = {a: b for a, b in [*pairs, folders] if a and a != b}
        ours, theirs = self._named(renames), model._named({})
        files = {name: self.files[path] for name, path in ours.items()}
        # Another process may have been writing a file, at another pace on each side.
        for name in {**theirs, **ours}:
            path, other = ours.get(name) or theirs[name], theirs.get(name) or ours[name]
            wanted = model.files.get(other)
            if files.get(name) != wanted and self._outcomes(path) & model._outcomes(
                other
            ):
                files.pop(name, None)
                files.update({} if wanted is None else {name: wanted})

        streams = {k: v for k, v in self.streams.items() if k == "stdout"}
        spare = [name for name in theirs if name not in files]
        for name, data in files.items():
            if name not in theirs and spare:
                streams[f"the name of '{spare[0]}'"] = os.fsencode(name)
                name = spare.pop(0)
            streams[f"file '{name}'"] = data
        streams |= self.streams
        for old, new in renames.items():
            old_bytes, new_bytes = os.fsencode(old), os.fsencode(new)
            streams = {k: v.replace(old_bytes, new_bytes) for k, v in streams.items()}
        return streams


def of(recording: Recording) -> list[Result]:
    """In the order of their places in the test."""
    cleaner = Cleaner(recording)
    return [
        Result(recording, invocation, cleaner) for invocation in recording.invocations
    ]


def digest(recording: Recording) -> dict[str, str]:
    """For each command, a digest of what it left, to compare with another day's."""
    digests = collections.defaultdict(list)
    for result in of(recording):
        content = repr([*result.streams.values(), *result.files.values()])
        digests[result.command].append(hashlib.sha256(content.encode()).hexdigest())
    return {command: " ".join(each) for command, each in digests.items()}
