"""What each invocation of a recording left, less the noise."""

from __future__ import annotations

import collections
import hashlib
import os
import re
import shlex
import signal
from collections.abc import Iterator, Mapping

from ..execution.recording import Invocation, Recording, SavedFile
from . import writers
from .content import Content
from .noise import Cleaner

STATUS = "exit status"

#: Processors raise different ones of these for one fault.
_FAULTS = ("SIGBUS", "SIGFPE", "SIGILL", "SIGSEGV", "SIGTRAP")

#: What a JIT leaves for perf, in JITDUMPDIR or in /tmp: machine code and addresses.
_PROFILER_FILE = re.compile(r"/\.debug/jit/[^/]+/jit-\d+\.dump$|/tmp/perf-\d+\.map$")

_REMOVED = Content.of(b"no file")


def _ending(status: int | None) -> bytes:
    if status is None:
        return b"none"
    if status >= 0:
        return b"%d" % status
    is_fault = any(-status == getattr(signal, name) for name in _FAULTS)
    return b"a fault" if is_fault else b"signal %d" % -status


def _value(word: str) -> str:
    return word.partition("=")[2] if word.startswith("-") else word


def _as_stream(file: str) -> str:
    return f"file '{file}'"


def _streams(invocation: Invocation, cleaner: Cleaner) -> dict[str, Content]:
    files = invocation.streams.files
    is_apart = "stderr" in files
    return {
        name: cleaner.content(file, [invocation], is_apart and name == "stdout")
        for name, file in files.items()
    }


def stream_of(recording: Recording, name: str) -> bytes:
    """A whole stream of a recording's first invocation, less the noise."""
    streams = _streams(recording.invocations[0], Cleaner(recording))
    return bytes(streams.get(name, b""))


class Outputs:
    """One invocation's status, streams and files."""

    def __init__(
        self, recording: Recording, invocation: Invocation, cleaner: Cleaner
    ) -> None:
        self.recording, self.invocation, self._cleaner = recording, invocation, cleaner
        #: The tool's name, and its arguments.
        self.words = (invocation.name, *map(cleaner.text, invocation.words))
        self.streams = _streams(invocation, cleaner)
        self.streams[STATUS] = Content.of(_ending(invocation.status))
        #: Why some of its output was not seen.
        self.unseen = list(invocation.unseen)
        if invocation.status is None:
            self.unseen.append("this command was killed, or was still running")
        #: By path, in the order of their last change.
        self.files: dict[str, Content] = {}
        for path in sorted(invocation.changed, key=self._time_of):
            version = invocation.after.get(path)
            if version and version.kind == "folder" and recording.is_in_overlay(path):
                continue  # It only leads to the copy of a file.
            if self._history_of(path).is_copy_in_progress:
                continue  # The stream itself is compared.
            if version and version.kind == "pipe":
                self.unseen.append(f"it may have written to {cleaner.text(path)}")
            elif not _PROFILER_FILE.search(path):
                copy = recording.copy_of(version) if version else None
                if version and not copy:
                    self.unseen.append(f"{cleaner.text(path)} could not be read")
                self.files[path] = self._clean(copy)

    @property
    def command(self) -> str:
        return shlex.join(self.words)

    @property
    def own_triple(self) -> str:
        """A pattern for each spelling of the platform's triple."""
        processor = self.recording.machine.platform.triple.partition("-")[0]
        return rf"{re.escape(processor)}-(\w+-)?linux(-gnu)?"

    def _time_of(self, path: str) -> int:
        version = self.invocation.after.get(path)
        return int(version.name.rpartition("-")[2] or 0) if version else 0

    def _clean(self, file: SavedFile | None) -> Content:
        if not file:
            return _REMOVED
        # Within a pipeline, a file that changed may be another invocation's output.
        return self._cleaner.content(file, self.recording.invocations)

    def _history_of(self, path: str) -> writers.History:
        change = self.files.get(path)
        return writers.History(
            self.recording, self.invocation, path, change, self._clean
        )

    def _paths_by_name(self, renames: Mapping[str, str]) -> dict[str, str]:
        """Each file's path, by the name to show for it."""
        paths: dict[str, str] = {}
        for path in self.files:
            name = self._cleaner.text(path)
            for old, new in renames.items():
                name = name.replace(old, new)
            while name in paths:
                name += " again"
            paths[name] = path
        return paths

    def is_shared(self, stream: str) -> bool:
        """Whether it is a file outside the run's folders, which all runs share."""
        name = stream.removeprefix("file '").removesuffix("'")
        path = self._paths_by_name({}).get(name)
        return bool(path and not path.startswith(f"{self.recording.state}/"))

    def _renames_to(self, reference: Outputs) -> dict[str, str]:
        """The random names in this command, and those that `reference` had instead."""
        pairs = list(zip(map(_value, self.words), map(_value, reference.words)))
        own_folder = self._cleaner.text(self.invocation.folder)
        pairs.append((own_folder, reference._cleaner.text(reference.invocation.folder)))
        return {
            own: other
            for own, other in pairs
            if own and own != other and not re.fullmatch(self.own_triple, own)
        }

    def _unequal_files(
        self, reference: Outputs
    ) -> Iterator[tuple[str, writers.History, writers.History]]:
        """The name of each, and its history here and in `reference`."""
        paths = self._paths_by_name(self._renames_to(reference))
        reference_paths = reference._paths_by_name({})
        for name in reference_paths | paths:
            own = self._history_of(paths.get(name) or reference_paths[name])
            expected = reference._history_of(reference_paths.get(name, own.path))
            if own.change != expected.change:
                yield name, own, expected

    def raced_with(self, reference: Outputs) -> set[str]:
        """The files that another process may have changed, on one side only."""
        return {
            _as_stream(name)
            for name, own, expected in self._unequal_files(reference)
            if writers.may_be_anothers(own, expected)
        }

    def named_like(self, reference: Outputs) -> dict[str, Content]:
        """All of the outputs, under the names that `reference` has for its files.

        A file that agrees but for another process's pace gets the reference's content.
        """
        renames, raced = self._renames_to(reference), self.raced_with(reference)
        files = {n: self.files[p] for n, p in self._paths_by_name(renames).items()}
        for name, own, expected in self._unequal_files(reference):
            if writers.agree(own, expected):
                files.pop(name, None)
                if expected.change is not None:
                    files[name] = expected.change
        reference_names = reference._paths_by_name({})
        one_sided = {
            name
            for name in files.keys() ^ reference_names.keys()
            if _as_stream(name) not in raced
        }
        unmatched = [name for name in reference_names if name in one_sided]

        # Differences are reported in this order: stdout, files, the rest.
        named = {k: v for k, v in self.streams.items() if k == "stdout"}
        for name, content in files.items():
            if name in one_sided and unmatched:
                named[f"the name of '{unmatched[0]}'"] = Content.of(os.fsencode(name))
                name = unmatched.pop(0)
            named[_as_stream(name)] = content
        named |= self.streams
        words = {os.fsencode(old): os.fsencode(new) for old, new in renames.items()}
        return {name: content.replacing_words(words) for name, content in named.items()}


def outputs_of(recording: Recording) -> list[Outputs]:
    """In the order of their places in the test."""
    cleaner = Cleaner(recording)
    return [Outputs(recording, each, cleaner) for each in recording.invocations]


def digest(recording: Recording) -> dict[str, str]:
    """For each command, a digest of what it left, to compare with another day's."""
    digests = collections.defaultdict(list)
    for outputs in outputs_of(recording):
        contents = [*outputs.streams.values(), *outputs.files.values()]
        joined = "".join(content.digest for content in contents)
        digests[outputs.command].append(hashlib.sha256(joined.encode()).hexdigest())
    return {command: " ".join(each) for command, each in digests.items()}
