"""Runs the command that is being explained, again and again, on one platform."""

from __future__ import annotations

import dataclasses
import functools
import os
import re
import shutil
import signal
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from .. import comparison
from ..errors import UserError
from ..execution import guard, machine, sandbox, scratch, tools
from ..execution.recording import Invocation, Recording
from ..execution.sandbox import Clock, Request
from ..options import Options
from ..platform import elf, programs
from ..platform.arguments import (
    STDIN,
    Argument,
    expand_response_files,
    input_file,
    parse,
    spell,
)
from ..platform.platforms import Platform

#: Signs that the command never got to its job.
_NOT_STARTED = re.compile(
    rb"^(?:.*(?:Invalid ELF image|error while loading shared libraries"
    rb"|symbol lookup error: |: version `.*' not found"
    rb"|Failed to load (?:passes|dialect plugin) from|: Could not open '/lib)"
    rb"|cannot open input file ).*",
    re.M,
)
_BAD_USAGE = re.compile(
    rb"^\S+: (?:Unknown command line argument '.*?'|Too many positional|for the -.*)",
    re.M,
)

#: Every run of `diff` leaves the user's files alone.
_REQUEST = Request(results=True, scripts=True, overlay=True)


def parse_options(*words: str) -> list[Argument]:
    return parse(words)


class CommandLine:
    """A tool's arguments, with an input that can be read many times."""

    def __init__(self, words: Sequence[str]) -> None:
        self.scratch = scratch.new_folder("diff")
        self.stdin_copy = self.scratch / "stdin"
        self.arguments = [
            self._without_pipe(argument, index)
            for index, argument in enumerate(parse(expand_response_files(words)))
        ]
        #: The input, as the arguments spell it.
        self.input_word = input_file(self.arguments)
        self.reads_stdin = self.input_word is None
        self.input = Path(self.input_word or self.stdin_copy)
        #: What to call it. A test whose path has a space is given a link.
        self.input_name = self.input_word or "<stdin>"
        if self.input.is_relative_to(scratch.root() / "links"):
            self.input_name = str(self.input.resolve())

    def _without_pipe(self, argument: Argument, index: int) -> Argument:
        path = argument.value or ""
        if argument.name or path in STDIN or not Path(path).is_fifo():
            return argument
        copy = self.scratch / f"pipe-{index}"
        with open(path, "rb") as pipe, copy.open("wb") as file:
            shutil.copyfileobj(pipe, file)
        return argument.with_value(str(copy))

    def source(self) -> str | None:
        """The input, with one character for each byte, or None if it is not text."""
        if not self.input.exists():
            return None
        data = self.input.read_bytes()
        return None if b"\0" in data else data.decode("latin-1")

    def has(self, pattern: str) -> bool:
        return bool(self.matching(pattern))

    def matching(self, pattern: str) -> list[Argument]:
        return [a for a in self.arguments if re.fullmatch(pattern, a.name)]

    def without(self, pattern: str) -> list[Argument]:
        return [a for a in self.arguments if not re.fullmatch(pattern, a.name)]


@dataclasses.dataclass(frozen=True)
class StartingState:
    """The variables and files that a command finds as it starts."""

    environment: Mapping[str, str]
    #: The folder that the user named files from.
    folder: Path
    #: Fills a new run's folders, and returns the working one.
    lay_out: Callable[[sandbox.Run], Path]

    @classmethod
    def of_this_process(cls) -> StartingState:
        folder = Path.cwd()
        return cls(
            os.environ,
            folder,
            lambda run: run.working_folder(folder, len(folder.parents)),
        )


@dataclasses.dataclass
class ToolOutput:
    #: It has only the tool's own invocation.
    recording: Recording
    #: That one, and those of the tools that it called.
    invocations: Sequence[Invocation]

    @property
    def status(self) -> int:
        """Negative for a signal."""
        status = self.invocations[0].status
        return -signal.SIGKILL if status is None else status

    @functools.cached_property
    def stdout(self) -> bytes:
        return comparison.stream_of(self.recording, "stdout")

    @functools.cached_property
    def stderr(self) -> bytes:
        return comparison.stream_of(self.recording, "stderr")

    @property
    def patience(self) -> float:
        """The seconds to wait for a changed command, which may never end."""
        return 20 + 5 * (self.invocations[0].ended - self.invocations[0].started) / 1e9

    @property
    def ending(self) -> str:
        if self.status >= 0:
            return f"exits with status {self.status}"
        return f"crashes ({signal.strsignal(-self.status)})"

    @property
    def usage_error(self) -> str | None:
        match = self.status > 0 and _BAD_USAGE.search(self.stderr)
        return match[0].decode(errors="replace") if match else None


class ToolRunner:
    """One tool on one platform."""

    def __init__(
        self,
        platform: Platform,
        tool: str,
        command_line: CommandLine,
        options: Options,
        state: StartingState,
    ) -> None:
        self.platform, self.command_line, self.options = platform, command_line, options
        self.tool, self.stock, self._state = Path(tool).stem, options.stock, state
        self._machine = machine.get(platform, options)
        self._machine.require_recorder()
        self._name = self._machine.name_for(tool)
        self.file = Path(self._machine.tools[self._name] or tool)
        self._require_overlay()

    def _require_overlay(self) -> None:
        """The library that keeps a tool from changing files has to be preloaded."""
        watch = self._machine.watch
        if not (watch.guest if self.platform.emulator else watch.host):
            reason = f"'{self.platform.name}' has no build of mlir-endian"
        elif (
            programs.processor_of(self.file)
            and not elf.dependencies(self.file).libraries
        ):
            reason = f"{self.file} is linked statically"
        else:
            return
        raise UserError(f"{reason}, so diff cannot keep it from changing your files")

    def with_tool(
        self, tool: str | None = None, *, stock: bool | None = None
    ) -> ToolRunner:
        options = self.options
        if stock is not None:
            options = dataclasses.replace(options, stock=stock)
        tool = tool or str(self.file)
        return ToolRunner(self.platform, tool, self.command_line, options, self._state)

    def _record(
        self,
        arguments: Sequence[Argument],
        request: Request,
        variables: Mapping[str, str] | None = None,
        source: str | None = None,
        seconds: float | None = None,
    ) -> Recording:
        command_line, names = self.command_line, {}
        stdin = command_line.stdin_copy
        # Reading it all first would hang where the tool turns out not to want it.
        takes_our_stdin = command_line.reads_stdin and not stdin.exists()
        if source is not None:
            changed = command_line.scratch / f"changed{command_line.input.suffix}"
            changed.write_bytes(source.encode("latin-1", "replace"))
            if given := command_line.input_word:
                names[str(changed)] = given
                arguments = [
                    a.with_value(str(changed)) if not a.name and a.value == given else a
                    for a in arguments
                ]
            else:
                stdin = changed
        request = dataclasses.replace(request, stdin=request.stdin or takes_our_stdin)
        # One path cannot name the runtime libraries of two architectures.
        words = [tools.own_libraries(self.platform, word) for word in spell(arguments)]
        environment = {**self._state.environment, **(variables or {}), "TERM": "dumb"}
        with (
            sandbox.start(self._machine, request) as run,
            open(stdin if stdin.exists() else os.devnull, "rb") as file,
        ):
            folder = self._state.lay_out(run)
            run.execute(
                self._name,
                words,
                environment,
                stdin=None if takes_our_stdin else file,
                folder=folder,
                seconds=seconds,
            )
        recording = run.recording
        if takes_our_stdin:
            recording.stdin_of(recording.invocations[0]).rename(stdin)
        if recording.lost_a_worker:
            raise UserError("a warm worker was killed; try again, or use --cold")
        if errors := guard.errors(recording):
            raise UserError(errors[0])
        overlay = run.sandbox.overlay
        own_paths = f"{folder}/", f"{overlay}{self._state.folder}/", str(overlay)
        recording.names = names | dict.fromkeys(own_paths, "")
        return recording

    def record_for_debugger(self, arguments: Sequence[Argument]) -> Recording:
        """Keeps all that gdb needs to repeat the tool, even if a script called it."""
        return self._record(arguments, dataclasses.replace(_REQUEST, stdin=True))

    def run(
        self,
        arguments: Sequence[Argument],
        variables: Mapping[str, str] | None = None,
        *,
        source: str | None = None,
        seconds: float | None = None,
        **changes: Any,
    ) -> ToolOutput:
        """`source` takes the place of the input. `changes` are to the `Request`.

        On a `terminal`, "stdout" has both streams, in the order of writing.
        """
        request = dataclasses.replace(_REQUEST, **changes)
        recording = self._record(arguments, request, variables, source, seconds)
        # The tools that a script calls count through what the script makes of them.
        invocations = recording.invocations
        # Whatever its words, the other platform's run is to be paired with it.
        recording.invocations = [dataclasses.replace(invocations[0], words=())]
        output = ToolOutput(recording, invocations)
        complaints = output.stdout if request.terminal else output.stderr
        if match := _NOT_STARTED.search(complaints):
            reason = match[0].decode(errors="replace")
            raise UserError(f"on platform '{self.platform.name}': {reason}")
        return output

    def repeat(self, seconds: float, clock: Clock) -> Recording | None:
        """Runs the command as it was given. With a false clock it may never end."""
        if clock is Clock.REAL:
            return self.run(self.command_line.arguments).recording
        try:
            arguments = self.command_line.arguments
            return self.run(arguments, seconds=seconds, clock=clock).recording
        except UserError:
            return None
