"""What the recorder saw of a run, for verdicts, `diff`, `doctor` and the cache."""

from __future__ import annotations

import dataclasses
import functools
import os
import re
import shutil
import signal
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ..platform import arguments
from ..platform.platforms import Platform
from . import launchers, scratch, tools, watch
from .machine import Machine

#: The log of all that a run did outside its tools.
OWN_LOG = "own.log"

#: Below a run's state: the copies of `Request.overlay`.
OVERLAY = "outside"

#: In a run's folder: a link to its side's build, which gives both builds one path.
BUILD_LINK = "build"

#: Where the repairs say what they did, as lines of a word and its subject.
NOTES = "notes"

_CRASHES = ("SIGABRT", "SIGBUS", "SIGFPE", "SIGILL", "SIGSEGV", "SIGSYS", "SIGTRAP")

_STREAM_NAMES = {"1": "stdout", "2": "stderr"}

_PIECE = 1 << 20


@dataclasses.dataclass(frozen=True)
class Version:
    """One file at one moment."""

    #: "file", "folder", "link" or "pipe". A file that some process still has open
    #: for writing is "busy", or "opened" while it is empty.
    kind: str
    #: Changes with the content, and names the recorder's copy of that.
    name: str

    @property
    def is_settled(self) -> bool:
        return self.kind not in ("busy", "opened")


State = dict[str, Version]


@dataclasses.dataclass(frozen=True)
class SavedFile:
    """A file in a recording's folder, which moves when the next run starts."""

    recording: Recording = dataclasses.field(repr=False, compare=False)
    name: Path

    @property
    def path(self) -> Path:
        return self.recording.folder / self.name

    def exists(self) -> bool:
        return self.path.is_symlink() or self.path.is_file() or self.path.is_dir()

    def pieces(self) -> Iterator[bytes]:
        """Its content, which may be gigabytes, or words that say what else it is."""
        path = self.path
        if path.is_symlink():
            yield b"a link to " + os.fsencode(os.readlink(path))
        elif path.is_dir():
            yield b"a folder"
        else:
            with path.open("rb") as file:
                while piece := file.read(_PIECE):
                    yield piece


class Streams(Mapping[str, bytes]):
    """What an invocation wrote to each stream. Asking for one reads all of it."""

    def __init__(self, files: Mapping[str, SavedFile] | None = None) -> None:
        self.files = files or {}

    def __getitem__(self, name: str) -> bytes:
        return self.files[name].path.read_bytes()

    def __iter__(self) -> Iterator[str]:
        return iter(self.files)

    def __len__(self) -> int:
        return len(self.files)


@dataclasses.dataclass(frozen=True)
class Invocation:
    """One execution of a tool. Without `Request.results`, only its start is known."""

    #: The launcher's folder, "bin" or "stock", and its name.
    kind: str
    name: str
    #: Empty for a script.
    tool: str
    #: Why the launcher would not start it.
    refusal: str = ""
    #: What was run for it, before its own arguments.
    command: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    #: The same, taken apart, and with those of any response file.
    arguments: Sequence[arguments.Argument] = ()
    folder: str = ""
    environment: dict[str, str] = dataclasses.field(default_factory=dict)
    process: int = 0
    #: Orders the invocations as the test's text does, even if they ran at one time.
    place: tuple[tuple[int, ...], ...] = ()
    started: int = 0
    ended: int = 0
    #: Negative for a signal, and None if the recorder was killed too.
    status: int | None = None
    #: A stream that was merged into another is left out.
    streams: Streams = dataclasses.field(default_factory=Streams, compare=False)
    before: State = dataclasses.field(default_factory=dict)
    after: State = dataclasses.field(default_factory=dict)
    #: The files that changed by its streams alone.
    relayed: frozenset[str] = frozenset()
    #: Why some of its output was not seen.
    unseen: tuple[str, ...] = ()
    events: Sequence[watch.Event] = ()

    @property
    def is_python(self) -> bool:
        return bool(re.fullmatch(r"python[\d.]*", self.name))

    @property
    def crashed(self) -> bool:
        statuses = (-getattr(signal, name) for name in _CRASHES)
        return bool(self.tool) and self.status in statuses

    @functools.cached_property
    def seen_to_write(self) -> set[str]:
        """Some of the paths that it wrote itself, and none if it is static."""
        return {os.path.normpath(path) for path in watch.written_in(self.events)}

    @property
    def changed(self) -> list[str]:
        """The paths that changed while it ran, which may be another's doing."""
        paths = []
        for path in sorted({*self.before, *self.after} - self.relayed):
            old, new = self.before.get(path), self.after.get(path)
            is_same = old and new and old.name == new.name
            last = new or self.before[path]
            if not is_same and last.kind != "opened":
                paths.append(path)
        return paths


@dataclasses.dataclass
class Recording:
    machine: Machine
    #: The copy of `machine.root` that the run used.
    root: Path
    #: Where the run's folder was as it ran, and where it is now.
    home: Path
    folder: Path
    invocations: list[Invocation]
    #: What happened outside the invocations.
    events: list[watch.Event]
    #: The repairs that changed something.
    repairs: set[str]
    #: The names of the programs and plugins that used `Request.blob_guess`.
    blob_users: set[str]
    #: Whether a warm worker was killed, which spoils the results.
    lost_a_worker: bool = False
    #: What to call some paths when results are shown.
    names: dict[str, str] = dataclasses.field(default_factory=dict)

    @classmethod
    def read(cls, folder: Path, machine: Machine, root: Path) -> Recording:
        record = folder / "record"
        text = (record / NOTES).read_bytes() if (record / NOTES).exists() else b""
        notes = [line.partition(" ") for line in os.fsdecode(text).splitlines()]
        recording = cls(
            machine,
            root,
            home=folder,
            folder=folder,
            invocations=[],
            events=watch.read(record / OWN_LOG),
            repairs={what for word, _, what in notes if word == "repaired"},
            blob_users={Path(f).name for word, _, f in notes if word == "guessed"},
        )
        invocations = recording.invocations
        # A recorder that was started in the background may not have written yet.
        files = (file for file in record.glob("*.run") if file.stat().st_size)
        invocations += (_read_invocation(file, recording) for file in files)
        invocations.sort(key=lambda each: (each.place, each.started))
        for kind, name in launchers.read_calls(record):
            command = machine.command_of(kind, name)
            refusal = "".join(command["refusal"])
            invocations.append(Invocation(kind, name, command["tool"][0], refusal))
        return recording

    @property
    def state(self) -> Path:
        return self.home / "state"

    def is_in_overlay(self, path: str) -> bool:
        return Path(path).is_relative_to(self.state / OVERLAY)

    @property
    def written(self) -> list[str]:
        """The paths that the run was seen to write, or that changed under a tool."""
        changed = (path for each in self.invocations for path in each.changed)
        return [*watch.written_in(self.all_events), *changed]

    @property
    def wrote_outside(self) -> bool:
        """Whether the run was seen to write a file that outlasts it."""
        passing = os.path.realpath(scratch.root()), "/dev/", "/proc/"
        return not all(os.path.realpath(p).startswith(passing) for p in self.written)

    @property
    def all_events(self) -> list[watch.Event]:
        return self.events + [e for each in self.invocations for e in each.events]

    @property
    def first_crash(self) -> Invocation | None:
        return next((each for each in self.invocations if each.crashed), None)

    def platform_with(self, name: str) -> Platform:
        """The platform, with the folder of the tool that ran by that name."""
        platform = self.machine.platform
        ran = (Path(each.tool).parent for each in self.invocations if each.name == name)
        folders = dict.fromkeys([*ran, *platform.tool_dirs])
        if folders.keys() <= set(tools.tool_dirs(platform)):
            return platform
        return dataclasses.replace(platform, tool_dirs=tuple(folders))

    def stdin_of(self, invocation: Invocation) -> Path:
        return self.folder / "record" / f"{invocation.started}-{invocation.process}.0"

    def copy_of(self, version: Version) -> SavedFile | None:
        """None if it could not be copied."""
        copy = SavedFile(self, Path("record", version.name))
        return copy if copy.exists() else None

    def later_copies(
        self, invocation: Invocation, path: str
    ) -> Iterator[SavedFile | None]:
        """What was at `path` as `invocation` ended, and then at each later look.

        None is for no file. Times at which it was being written are passed over.
        """
        states = [(each.started, each.before) for each in self.invocations]
        states += [(each.ended, each.after) for each in self.invocations]
        is_own = Path(path).is_relative_to(self.state)
        for time, state in sorted(states, key=lambda pair: pair[0]):
            if time < invocation.ended or not (is_own or path in state):
                continue
            if not (version := state.get(path)):
                yield None
            elif version.is_settled:
                yield self.copy_of(version)
        if is_own:
            last = SavedFile(self, Path(path).relative_to(self.home))
            yield last if last.exists() else None

    def restore(self, invocation: Invocation) -> None:
        """Gives the present run the files that `invocation` started with.

        A link into this side's build leads into that of the present run's side.
        """
        build = self.machine.platform.build_dir
        for path, version in sorted(invocation.before.items()):
            copy = self.folder / "record" / version.name
            if version.kind == "folder":
                os.makedirs(path, exist_ok=True)
            elif build and copy.is_symlink() and copy.readlink().is_relative_to(build):
                os.symlink(
                    self.home / BUILD_LINK / copy.readlink().relative_to(build), path
                )
            elif os.path.lexists(copy):
                shutil.copy(copy, path, follow_symlinks=False)


def _read_state(entries: Sequence[str]) -> State:
    pairs = (entry.split(" ", 1) for entry in entries)
    return {path: Version(*version.split(":")) for version, path in pairs}


def _read_invocation(file: Path, recording: Recording) -> Invocation:
    record = launchers.read_fields(file)
    started, process = map(int, file.stem.split("-"))
    launcher, folder = Path(record["launcher"][0]), record["folder"][0]
    words = arguments.expand_response_files(record["argument"], Path(folder))
    births = [tuple(map(int, each.split())) for each in record["born"]]
    streams = {
        _STREAM_NAMES.get(number, f"descriptor {number}"): SavedFile(
            recording, Path("record", f"{file.stem}.{number}")
        )
        for number in record["stream"]
    }
    return Invocation(
        kind=launcher.parent.name,
        name=launcher.name,
        tool=record["tool"][0],
        refusal=record["refusal"][0],
        command=tuple(record["word"]),
        words=tuple(record["argument"]),
        arguments=arguments.parse(words),
        folder=folder,
        environment=dict(each.partition("=")[::2] for each in record["variable"]),
        process=process,
        # The ancestors of a warm worker's child say nothing of this run.
        place=tuple(births[:1] if record["orphan"] else reversed(births)),
        started=started,
        ended=int(record["ended"][0]) if record["ended"] else started,
        status=int(record["status"][0]) if record["status"] else None,
        streams=Streams(streams),
        before=_read_state(record["before"]),
        after=_read_state(record["after"]),
        relayed=frozenset(record["relayed"]),
        unseen=tuple(dict.fromkeys(record["unseen"])),
        events=watch.read(file.with_suffix(".log")),
    )
