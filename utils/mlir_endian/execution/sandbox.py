"""The one way to run a test or a command on a machine, and to record it."""

from __future__ import annotations

import contextlib
import dataclasses
import enum
import functools
import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from ..errors import UserError
from . import launchers, scratch, watch
from .machine import KINDS, Machine
from .recording import BUILD_LINK, NOTES, OVERLAY, OWN_LOG, Invocation, Recording
from .warm import DEATH_SUFFIX

TEMPORARY_VARIABLES = ("TMPDIR", "TMP", "TEMP", "TEMPDIR")

#: What lit keeps in a working folder: `%t`, and its notes of past runs.
LITS_OWN = ("Output", ".lit_test_times.txt")


class Clock(enum.IntEnum):
    """The nanoseconds by which a tool's clocks advance each time that it reads one."""

    REAL = 0
    #: As on a machine that takes no time to compute.
    SLOW = 1_000
    #: Changes what a tool works out from the slow clock, and reaches no deadline.
    LESS_SLOW = 3_700
    #: Changes a duration in any unit from nanoseconds to minutes.
    FAST = 61_001_001_001


@dataclasses.dataclass(frozen=True)
class Request:
    """How to run, and what to record beyond the command line of each tool."""

    #: Record each tool's status, streams and files.
    results: bool = False
    #: Record the files that any process reads.
    reads: bool = False
    #: Record each tool's standard input.
    stdin: bool = False
    #: Record scripts as if they were tools.
    scripts: bool = False
    #: Make a tool's standard output and error one terminal.
    terminal: bool = False
    #: Have processes change copies of the user's files, in `Sandbox.overlay`.
    overlay: bool = False
    #: Run every tool without the repairs.
    stock: bool = False
    #: Run this machine's Python, where a test names it, and not the platform's.
    host_python: bool = False
    #: The order of blobs for a tool that would otherwise stop and ask for it.
    blob_guess: str = "host"
    #: The time that tools see.
    clock: Clock = Clock.REAL

    @property
    def event_kinds(self) -> str:
        kinds = watch.RUNNING
        if self.results:
            kinds += watch.WRITTEN
        if self.reads:
            kinds += watch.USING
        if self.overlay:
            kinds += watch.OVERLAY
        if self.clock is not Clock.REAL:
            kinds += watch.CLOCK
        return kinds


class Sandbox:
    """Gives each run empty folders at the same paths, whatever its platform.

    So paths cannot make two platforms' results differ, not even by their length. A
    sandbox has its own copies of the launchers, whose place tells the recorder where
    to record. It holds one run at a time.
    """

    def __init__(self, parent: Path) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="sandbox-", dir=parent))
        #: The folder of the present run.
        self.now = self.folder / "now"
        #: What a tool leaves below this folder is part of its result.
        self.state = self.now / "state"
        self.overlay = self.state / OVERLAY
        self.build_link = self.now / BUILD_LINK
        self._recordings: list[Recording] = []
        #: How many launchers each copy was made of. A config may add more.
        self._counts: dict[Path, int] = {}

    def copy_launchers(self, machine: Machine) -> Path:
        """Returns this sandbox's copy of `machine.root`."""
        root = self.folder / machine.root.name
        count = len(machine.tools) + len(machine.host_files)
        if self._counts.get(root) == count:
            return root
        shutil.rmtree(root, ignore_errors=True)
        for kind in KINDS:
            (root / kind).mkdir(parents=True)
            for entry in os.scandir(machine.root / kind):
                copy = f"{root}/{kind}/{entry.name}"
                if entry.is_symlink():
                    os.symlink(os.readlink(entry), copy)
                else:
                    os.link(entry, copy)
        for name in ("commands", "recorder"):
            (root / name).symlink_to(machine.root / name)
        self._counts[root] = count
        return root

    @contextlib.contextmanager
    def start(self, machine: Machine, request: Request) -> Iterator[Run]:
        """Whatever the block starts with the run's environment is recorded.

        Afterwards the run has its `recording`, which stays readable until `clear`.
        """
        if self._recordings and self._recordings[-1].folder == self.now:
            past = self.folder / f"run-{len(self._recordings)}"
            self._recordings[-1].folder = self.now.rename(past)
        shutil.rmtree(self.now, ignore_errors=True)
        run = Run(self, machine, request)
        try:
            yield run
        finally:
            self._recordings.append(run.finish())

    @contextlib.contextmanager
    def discarding(self) -> Iterator[None]:
        """Removes the recordings of the runs that the block makes."""
        count = len(self._recordings)
        yield
        while len(self._recordings) > count:
            shutil.rmtree(self._recordings.pop().folder, ignore_errors=True)

    def clear(self) -> None:
        for folder in {self.now, *(each.folder for each in self._recordings)}:
            shutil.rmtree(folder, ignore_errors=True)
        self._recordings.clear()


class Run:
    """A run in progress."""

    recording: Recording

    def __init__(self, sandbox: Sandbox, machine: Machine, request: Request) -> None:
        self.sandbox, self.machine, self.request = sandbox, machine, request
        #: Stands for `machine.root` in the run's commands.
        self.root = sandbox.copy_launchers(machine)
        #: What this process itself does for the run, where tools/watch cannot see.
        self.events: list[watch.Event] = []
        self._record = sandbox.now / "record"
        self._dead_workers = self._find_dead_workers()
        self._record.mkdir(parents=True)
        if build := machine.platform.build_dir:
            sandbox.build_link.symlink_to(build)
        if request.results:
            self.temporary_folder()
        if request.overlay:
            sandbox.overlay.mkdir(parents=True)
        launchers.write_fields(sandbox.now / "request", self._request_fields())

    def temporary_folder(self) -> Path:
        """Makes it, unless it is there."""
        folder = self.sandbox.state / "tmp"
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def _request_fields(self) -> Iterator[tuple[str, object]]:
        """The request, as the recorder reads it."""
        request = self.request
        yield "harness", os.getpid()
        yield "events", request.event_kinds
        for name in ("stdin", "scripts", "terminal"):
            if getattr(request, name):
                yield name, True
        if request.results:
            yield "state", self.sandbox.state
        if request.stock:
            yield "kind", "stock"
        if request.clock is not Clock.REAL:
            yield "clock", request.clock.value
        if self.machine.python and not request.host_python:
            yield "python", self.machine.python
        for name, value in self.repair_variables.items():
            yield "repairs", f"{name}={value}"

    @property
    def repair_variables(self) -> dict[str, str]:
        """What a tool that has the repairs gets, unless the test sets it otherwise."""
        return {
            "MLIR_ENDIAN_BLOB_GUESS": self.request.blob_guess,
            "MLIR_ENDIAN_NOTES": str(self._record / NOTES),
        }

    def _find_dead_workers(self) -> set[Path]:
        return set(self.machine.root.glob(f"*{DEATH_SUFFIX}"))

    def finish(self) -> Recording:
        self.recording = Recording.read(self.sandbox.now, self.machine, self.root)
        self.recording.events[:0] = self.events
        self.recording.lost_a_worker = self._find_dead_workers() != self._dead_workers
        return self.recording

    def forget(self) -> None:
        """Drops all that has been recorded so far."""
        self.events.clear()
        for entry in os.scandir(self._record):
            os.unlink(entry)

    def watched(self, given: Mapping[str, str]) -> dict[str, str]:
        """The environment `given`, for a process whose doings are to be logged."""
        log, kinds = self._record / OWN_LOG, self.request.event_kinds
        return {
            **given,
            **self.machine.watch.variables(given, self.root, log, kinds),
        }

    def find_copy(self, path: str, folder: int | None, use: watch.Use) -> str:
        """What this process is to use in place of `path`, under `Request.overlay`."""
        return self.machine.watch.find_copy(self._record / OWN_LOG, path, folder, use)

    def environment(self, given: Mapping[str, str]) -> dict[str, str]:
        """The environment `given`, for the run's first processes."""
        variables = {**given, **self.machine.options.to_environment()}
        variables[scratch.RUN_VARIABLE] = str(scratch.root())
        if self.machine.platform.packages:
            variables |= self.machine.platform.library_variables(given)
        if self.request.results:
            temporary = str(self.temporary_folder())
            variables |= dict.fromkeys(TEMPORARY_VARIABLES, temporary)
            # A tool that crashes would run llvm-symbolizer, whose output varies.
            variables["LLVM_DISABLE_SYMBOLIZATION"] = "1"
        return self.watched(variables)

    def working_folder(self, real: Path, levels: int) -> Path:
        """Makes one that has links to what `real` has, and so do `levels` above it."""
        levels = min(levels, len(real.parents))
        here = self.sandbox.state / "work"
        names = real.parts[len(real.parts) - levels :]
        for source, name in zip([real, *real.parents][levels::-1], [*names, ""]):
            here.mkdir()
            below = scratch.plain_name(name)
            is_scratch = source.is_relative_to(self.sandbox.folder.parent)
            if os.access(source, os.R_OK) and not is_scratch:
                for each in {*os.listdir(source)} - {below, *LITS_OWN}:
                    os.symlink(below if each == name else source / each, here / each)
            here /= below
        return here

    def execute(
        self,
        name: str,
        words: Sequence[str],
        environment: Mapping[str, str],
        *,
        stdin: IO[bytes] | int | None = subprocess.DEVNULL,
        folder: Path | None = None,
        seconds: float | None = None,
    ) -> None:
        """Runs the launcher that `Machine.name_for` gave, as the whole of the run."""
        self.machine.require_recorder()
        self.machine.command_of("bin", name)
        variables = self.environment(environment)
        search_path = [str(self.root / "bin"), *os.get_exec_path(variables)]
        variables["PATH"] = os.pathsep.join(search_path)
        with process_group(
            [str(self.root / "bin" / name), *words],
            stdin=stdin,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=folder,
            env=variables,
        ) as process:
            try:
                process.wait(seconds)
            except subprocess.TimeoutExpired:
                raise UserError(f"no answer from {name} in {seconds} s") from None
        if not any(self._record.glob("*.run")):
            raise UserError(f"the recorder did not start, in {self.machine.root}")


@contextlib.contextmanager
def process_group(argv: Sequence[str], **how: Any) -> Iterator[subprocess.Popen[bytes]]:
    """Starts a process. It ends with the block, and so does all that it started."""
    with subprocess.Popen(argv, start_new_session=True, **how) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@functools.cache
def _sandbox_of(process: int, parent: Path) -> Sandbox:
    return Sandbox(parent)


def current() -> Sandbox:
    """This process's sandbox. Each of lit's workers has its own."""
    return _sandbox_of(os.getpid(), scratch.root())


def start(machine: Machine, request: Request) -> contextlib.AbstractContextManager[Run]:
    """`Sandbox.start`, in this process's sandbox."""
    return current().start(machine, request)


def ask_tool(
    machine: Machine,
    tool: str,
    words: Sequence[str],
    environment: Mapping[str, str] = os.environ,
    seconds: float | None = None,
    folder: Path | None = None,
) -> Invocation:
    """Runs a tool on empty input. Several threads may do so at one time."""
    name = machine.name_for(tool)
    request = Request(results=True, scripts=True)
    with Sandbox(scratch.root()).start(machine, request) as run:
        run.execute(name, words, environment, folder=folder, seconds=seconds)
    return run.recording.invocations[0]
