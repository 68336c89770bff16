"""Reads what record.sh kept of a test's tool runs, and pairs those of two runs."""

from __future__ import annotations

import collections
import dataclasses
import difflib
import hashlib
import itertools
import os
import shlex
from collections.abc import Callable, Hashable
from pathlib import Path

from ..comparison import STATUS, Agreement, Cleaner, Streams, files, judge_streams

_SHOWN_LINES = 12
_SHOWN_COLUMNS = 160


@dataclasses.dataclass(frozen=True)
class ToolRun:
    """One run of a tool, less the paths that differ from one run to the next."""

    #: The tool's name, and its arguments.
    words: tuple[str, ...]
    streams: Streams
    files: files.Files
    #: The path, without a suffix, of what the recorder wrote.
    record: Path

    @property
    def command(self) -> str:
        return shlex.join(self.words)

    def seen_as(self, model: ToolRun) -> Streams:
        """All that the run left, under the names that `model` has for its files."""
        streams = {**self.streams, **files.named_like(self.files, model.files)}
        for own, other in zip(map(_value, self.words), map(_value, model.words)):
            if own and own != other:
                old, new = os.fsencode(own), os.fsencode(other)
                streams = {k: v.replace(old, new) for k, v in streams.items()}
        return streams


#: In the order in which they started.
Recording = list[ToolRun]


def _value(word: str) -> str:
    return word.partition("=")[2] if word.startswith("-") else word


def _read_part(record: Path, suffix: str) -> bytes:
    file = record.with_suffix(suffix)
    return file.read_bytes() if file.exists() else b""


def read_list(record: Path, suffix: str) -> list[str]:
    return os.fsdecode(_read_part(record, suffix)).split("\0")[:-1]


def _read_run(record: Path, cleaner: Cleaner) -> ToolRun:
    launcher, _, *arguments = read_list(record, ".command")
    status = _read_part(record, ".status").strip() or b"none"
    # Processors raise different signals for one fault.
    crashed = status.isdigit() and 128 < int(status) < 160
    streams = {STATUS: b"a crash" if crashed else status}
    for name in ("stdout", "stderr"):
        streams[name] = cleaner.output(_read_part(record, f".{name}"), crashed=crashed)
    written = [
        (path, _read_part(record, f".file{number}"))
        for number, path in enumerate(read_list(record, ".files"), 1)
    ]
    words = (launcher.removeprefix("bin/"), *map(cleaner.text, arguments))
    return ToolRun(words, streams, files.clean(written, cleaner), record)


def read(folder: Path, cleaner: Cleaner) -> Recording:
    records = [file.with_suffix("") for file in folder.glob("*.command")]
    records.sort(key=lambda record: int(record.name))
    return [_read_run(record, cleaner) for record in records]


def digest(recording: Recording) -> dict[str, str]:
    digests = collections.defaultdict(list)
    for run in recording:
        content = repr([*run.streams.values(), *(data for _, data in run.files)])
        digests[run.command].append(hashlib.sha256(content.encode()).hexdigest())
    return {command: " ".join(sorted(each)) for command, each in digests.items()}


def _without_paths(run: ToolRun) -> Hashable:
    """Alike for commands that differ only in the names of temporary files."""
    options = (w.partition("=")[0] if "/" in w else w for w in run.words[1:])
    return run.words[0], tuple(word * word.startswith("-") for word in options)


def _pair(first: Recording, second: Recording) -> dict[int, int]:
    """For each run of `first`, the run of `second` that does the same job."""
    keys: list[Callable[[ToolRun], Hashable]] = [
        lambda run: (run.words, *run.streams.values(), *run.files),
        lambda run: run.words,
        _without_paths,
    ]
    pairs: dict[int, int] = {}
    for key in keys:
        waiting = collections.defaultdict(list)
        for index in sorted(set(range(len(second))) - set(pairs.values())):
            waiting[key(second[index])].append(index)
        for index, run in enumerate(first):
            if index not in pairs and (candidates := waiting[key(run)]):
                pairs[index] = candidates.pop(0)
    return dict(sorted(pairs.items()))


@dataclasses.dataclass(frozen=True)
class Difference:
    agreement: Agreement
    stream: str
    reference: ToolRun
    ours: bytes | None
    theirs: bytes | None


class Comparison:
    """A test's tool runs on the platform, against those on the reference."""

    def __init__(self, ours: Recording, theirs: Recording) -> None:
        self._ours, self._theirs = ours, theirs
        self._pairs = _pair(theirs, ours)
        self._samples = [[run.seen_as(run)] for run in theirs]

    def add_repeat(self, again: Recording) -> None:
        for index, other in _pair(self._theirs, again).items():
            self._samples[index].append(again[other].seen_as(self._theirs[index]))

    def against(self, ours: Recording) -> Comparison:
        """The same runs of the reference, and another of the platform."""
        other = Comparison(ours, self._theirs)
        other._samples = self._samples
        return other

    @property
    def unpaired(self) -> list[ToolRun]:
        """The commands that only one of the two platforms ran."""
        paired = set(self._pairs.values())
        return [run for i, run in enumerate(self._ours) if i not in paired] + [
            run for i, run in enumerate(self._theirs) if i not in self._pairs
        ]

    def differences(self, agreement: Agreement) -> list[Difference]:
        """In the order of the commands."""
        found = []
        for index, other in self._pairs.items():
            model, samples = self._theirs[index], self._samples[index]
            ours = self._ours[other].seen_as(model)
            found += [
                Difference(each, name, model, ours.get(name), samples[0].get(name))
                for name, each in judge_streams(ours, samples).items()
                if each is agreement
            ]
        return found


def _show(ours: bytes, theirs: bytes, names: tuple[str, str]) -> str:
    if b"\0" in ours + theirs:
        at = len(os.path.commonprefix([ours, theirs]))
        return "".join(
            f"  {name}, from byte {at}: {data[at : at + 16].hex(' ')}\n"
            for name, data in zip(names, (theirs, ours))
        )
    old, new = (d.decode(errors="replace").splitlines() for d in (theirs, ours))
    # Comparing lines takes quadratic time, so look only where they first differ.
    start = len(list(itertools.takewhile(lambda p: p[0] == p[1], zip(old, new))))
    old, new = old[start : start + _SHOWN_LINES], new[start : start + _SHOWN_LINES]
    column = len(os.path.commonprefix([*old[:1], *new[:1]]))
    left = column - _SHOWN_COLUMNS // 2 if column > _SHOWN_COLUMNS else 0
    text = f"  from line {start + 1} (-{names[0]}, +{names[1]}):\n"
    for line in difflib.unified_diff(old, new, n=0):
        if not line.startswith(("--- ", "+++ ", "@@")):
            text += f"  {line[0]}{line[1 + left :][:_SHOWN_COLUMNS]}\n"
    return text


def describe(difference: Difference, names: tuple[str, str]) -> str:
    """`names` are those of the reference platform and of the one under test."""
    ours, theirs = difference.ours, difference.theirs
    text = f"A command differs in {difference.stream}:\n"
    text += f"  {difference.reference.command}\n"
    if ours is None or theirs is None:
        return f"{text}  only {names[theirs is None]} writes it\n"
    return text + _show(ours, theirs, names)
