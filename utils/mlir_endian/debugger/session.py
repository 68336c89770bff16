"""Runs a platform's tool under gdb: for the user, or to ask gdb a question."""

from __future__ import annotations

import contextlib
import dataclasses
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from ..errors import UserError
from ..execution import sandbox, scratch, tools
from ..execution.recording import Invocation, Recording
from ..execution.sandbox import Request
from ..platform import arguments, elf, locations, programs
from ..platform.platforms import Platform

#: How long gdb may take over a question.
_SECONDS = 180

#: The files of mlir-endian's own builds, which are not stripped either.
_OURS = r"/Endian\w+\.so$|/libexec/mlir-endian/|/bin/endian-translate$"


@dataclasses.dataclass(frozen=True)
class Frame:
    function: str | None
    file: str | None
    line: int | None
    #: The name of the program or library that holds it.
    library: str
    #: Whether it is the user's code, and not MLIR's, LLVM's, the system's or ours.
    is_own: bool

    def __str__(self) -> str:
        where = f"at {self.file}:{self.line}" if self.file else f"in {self.library}"
        return f"{(self.function or 'a function with no name')[:120]} {where}"


def find(platform: Platform) -> str:
    names = ["gdb-multiarch"] if platform.emulator else ["gdb-multiarch", "gdb"]
    can_install = shutil.which("apt-get") and not locations.bundled_platforms_dir()
    for name in names:
        if found := shutil.which(name):
            return found
    advice = "run 'mlir-endian setup gdb'" if can_install else "install it"
    raise UserError(f"gdb-multiarch is missing; {advice}")


def plugins_of(words: Sequence[str], folder: Path) -> list[str]:
    given = (a for a in arguments.parse(words) if re.match(r"load-\w+-plugin", a.name))
    return [os.path.realpath(folder / (each.value or "")) for each in given]


def own_images(platform: Platform, invocation: Invocation) -> list[Path]:
    """The programs and libraries of the user's that gdb could find in it."""
    if not programs.processor_of(Path(invocation.tool)):
        return []
    images = programs.loaded_by(platform, Path(invocation.tool)).images
    own = [str(each) for each in images if elf.has_section(each, ".symtab")]
    own += plugins_of(invocation.words, Path(invocation.folder))
    return [Path(each) for each in own if not re.search(_OURS, each)]


def _overlay(folders: Sequence[Path], merged: Path) -> None:
    """qemu seeks a library in its root and then in ours, but gdb knows one root."""
    merged.mkdir()
    for name in {name for folder in folders for name in os.listdir(folder)}:
        found = [folder / name for folder in folders if os.path.exists(folder / name)]
        if name in ("usr", "lib", "lib64", "local") and len(found) > 1:
            _overlay(found, merged / name)
        elif found:
            (merged / name).symlink_to(found[0].absolute())


class Session:
    """One command, and the gdb that goes with it."""

    def __init__(
        self,
        platform: Platform,
        command: tools.Command,
        words: Sequence[str],
        environment: Mapping[str, str],
        folder: Path,
    ) -> None:
        if not elf.processor_of(command.program):
            raise UserError(f"{command.program} is a script; debug the tool it calls")
        self._platform, self._command, self._words = platform, command, words
        self._environment, self._cwd = {**environment, **command.env}, folder
        #: Where the modules of `inside_gdb` find their job, and leave their answers.
        self.folder = scratch.new_folder("gdb")

    @contextlib.contextmanager
    def _emulating(self, stdin: str, output: int | None) -> Iterator[str]:
        """Starts qemu, and gives the socket at which it waits for gdb."""
        _overlay(programs.roots(self._platform), self.folder / "root")
        socket = self.folder / "socket"
        # The emulator of a program that this one starts would wait for a gdb too.
        hidden = f"{self._environment.get('QEMU_UNSET_ENV', '')},QEMU_GDB".lstrip(",")
        variables = {"QEMU_GDB": str(socket), "QEMU_UNSET_ENV": hidden}
        with (
            open(stdin, "rb") as source,
            sandbox.process_group(
                [*self._command.argv, *self._words],
                cwd=self._cwd,
                env={**self._environment, **variables},
                stdin=source,
                stdout=output,
                stderr=output,
            ) as emulator,
        ):
            while not socket.exists():
                if emulator.poll() is not None:
                    raise UserError(
                        f"the emulator of '{self._platform.name}' did not wait for "
                        "gdb, as qemu does when QEMU_GDB names a socket"
                    )
                time.sleep(0.01)
            yield str(socket)

    @contextlib.contextmanager
    def _gdb(
        self, gdb: str, call: str, stdin: str, output: int | None, **job: object
    ) -> Iterator[tuple[list[str], dict[str, str]]]:
        """The command and environment of a gdb that makes `call` in `inside_gdb`."""
        platform, command = self._platform, self._command
        with contextlib.ExitStack() as stack:
            socket = None
            if platform.emulator:
                socket = stack.enter_context(self._emulating(stdin, output))
            # tools/watch would have the recorder start whatever gdb starts.
            environment = dict(self._environment)
            job |= {
                "preload": environment.pop("LD_PRELOAD", ""),
                "program": str(command.program),
                "argv": [*command.argv[len(command.route) :], *self._words],
                "redirections": f"<{shlex.quote(stdin)}",
                "socket": socket,
                "plugins": plugins_of(self._words, self._cwd),
                "ours": _OURS,
            }
            (self.folder / "job").write_text(json.dumps(job))
            package = str(Path(__file__).resolve().parents[2])
            code = (
                f"python import sys; sys.path.insert(0, {package!a}); "
                f"from {__package__}.inside_gdb import {call.split('.')[0]}; {call}()"
            )
            own = {"MLIR_ENDIAN_GDB": str(self.folder), "SHELL": "/bin/sh"}
            yield [gdb, "-q", "-ex", code], environment | own

    def interact(self, options: Sequence[str], *, has_input: bool) -> int:
        """Gives the user a gdb that has stopped in `main`, and returns its status.

        With `has_input` our standard input is the tool's, and otherwise gdb's.
        """
        gdb, stdin = find(self._platform), os.devnull
        with contextlib.ExitStack() as stack:
            commands: IO[bytes] | int | None = None
            if has_input:
                with open(stdin := str(self.folder / "stdin"), "wb") as copy:
                    shutil.copyfileobj(sys.stdin.buffer, copy)
                commands = subprocess.DEVNULL
                with contextlib.suppress(OSError):
                    commands = stack.enter_context(open("/dev/tty", "rb"))
            session = self._gdb(gdb, "session.stop_in_main", stdin, None)
            argv, environment = stack.enter_context(session)
            # Ctrl-C is for gdb.
            signal.signal(signal.SIGINT, lambda *_: None)
            status = subprocess.call([*argv, *options], env=environment, stdin=commands)
        return status

    def ask(self, gdb: str, call: str, stdin: str, **job: object) -> list[Any]:
        quiet = subprocess.DEVNULL
        with (
            self._gdb(gdb, call, stdin, quiet, **job) as (argv, environment),
            (self.folder / "log").open("wb") as log,
            sandbox.process_group(
                [*argv, "-nx", "-batch"],
                cwd=self._cwd,
                env={**environment, "DEBUGINFOD_URLS": ""},
                stdin=quiet,
                stdout=quiet,
                stderr=log,
            ) as process,
            contextlib.suppress(subprocess.TimeoutExpired),
        ):
            process.wait(_SECONDS)
        if (answers := self.folder / "answers").exists():
            return [json.loads(line) for line in answers.read_text().splitlines()]
        if process.returncode:
            lines = (self.folder / "log").read_text(errors="replace").splitlines()
            reason = next((t for t in reversed(lines) if "rror: " in t), "it gave up")
            raise UserError(f"gdb failed: {reason}")
        return []


def ask_about(
    recording: Recording, invocation: Invocation, call: str, **job: object
) -> tuple[list[Any], Path]:
    """Repeats a run under gdb, with the files and the input that it had.

    Gives the answers of `call`, and the folder of the files that these name.
    """
    machine, options = recording.machine, recording.machine.options
    gdb = find(machine.platform)
    if invocation.kind == "stock":
        options = dataclasses.replace(options, stock=True)
    command = tools.command(machine.platform, invocation.tool, options)
    with sandbox.start(machine, Request(results=True, overlay=True)) as run:
        recording.restore(invocation)
        environment = {
            "JITDUMPDIR": str(run.sandbox.now),
            **run.repair_variables,
            **run.watched(invocation.environment),
        }
        folder = Path(invocation.folder)
        session = Session(
            machine.platform, command, invocation.words, environment, folder
        )
        stdin = recording.stdin_of(invocation)
        given = str(stdin) if stdin.exists() else os.devnull
        return session.ask(gdb, call, given, **job), session.folder
