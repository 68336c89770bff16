"""Runs the command that is being explained, again and again, on one platform."""

from __future__ import annotations

import dataclasses
import os
import re
import signal
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from .. import comparison
from ..errors import UserError
from ..execution import guard, machine, sandbox, tools
from ..execution.recording import Invocation as Run
from ..execution.recording import Recording
from ..execution.sandbox import Request
from ..options import Options
from ..platform.arguments import Argument, spell
from ..platform.platforms import Platform
from .invocation import Invocation

#: Signs that the command never got to its job.
_NOT_STARTED = re.compile(
    rb"^(?:.*(?:Invalid ELF image|error while loading shared libraries"
    rb"|Failed to load (?:passes|dialect plugin) from|: Could not open '/lib)"
    rb"|cannot open input file ).*",
    re.M,
)
_BAD_USAGE = re.compile(
    rb"^\S+: (?:Unknown command line argument '.*?'|Too many positional|for the -.*)",
    re.M,
)


@dataclasses.dataclass(frozen=True)
class Scene:
    """What a command finds as it starts."""

    environment: Mapping[str, str]
    #: Fills a new run's folders, and returns the working one.
    lay_out: Callable[[sandbox.Run], Path]

    @classmethod
    def here(cls) -> Scene:
        folder = Path.cwd()
        return cls(
            os.environ, lambda run: run.working_folder(folder, len(folder.parents))
        )


@dataclasses.dataclass(frozen=True)
class Result:
    #: Negative for a signal.
    status: int
    #: "stdout" and "stderr", less the noise.
    streams: dict[str, bytes]
    recording: Recording = dataclasses.field(compare=False)
    #: Its own run, and those of the tools that it called.
    runs: Sequence[Run] = dataclasses.field(compare=False)

    @property
    def seconds(self) -> float:
        return (self.runs[0].ended - self.runs[0].started) / 1e9

    @property
    def ending(self) -> str:
        if self.status >= 0:
            return f"exits with status {self.status}"
        return f"crashes ({signal.strsignal(-self.status)})"

    @property
    def usage_error(self) -> str | None:
        match = self.status > 0 and _BAD_USAGE.search(self.streams["stderr"])
        return match[0].decode(errors="replace") if match else None


class ToolRunner:
    """One tool on one platform."""

    def __init__(
        self,
        platform: Platform,
        tool: str,
        invocation: Invocation,
        options: Options,
        scene: Scene | None = None,
    ) -> None:
        self.platform, self.invocation, self.options = platform, invocation, options
        self.tool, self.stock = Path(tool).stem, options.stock
        self._scene = scene or Scene.here()
        self._machine = machine.get(platform, options)
        self._machine.require_recorder()
        self._name = self._machine.name_for(tool)

    def with_tool(
        self, tool: str | None = None, *, stock: bool | None = None
    ) -> ToolRunner:
        options = self.options
        if stock is not None:
            options = dataclasses.replace(options, stock=stock)
        tool = tool or str(self._machine.tools[self._name])
        return ToolRunner(self.platform, tool, self.invocation, options, self._scene)

    def _record(
        self,
        arguments: Sequence[Argument],
        variables: Mapping[str, str],
        request: Request,
        source: str | None,
        seconds: float | None,
    ) -> Recording:
        invocation = self.invocation
        copy, names = invocation.stdin_copy, dict(invocation.output_names)
        # Reading it all first would hang where the tool turns out not to want it.
        is_first = invocation.reads_stdin and not copy.exists()
        if source is not None:
            changed = invocation.scratch / f"changed{invocation.input.suffix}"
            changed.write_bytes(source.encode("latin-1", "replace"))
            if given := invocation.input_word:
                names[str(changed)] = given
                arguments = [
                    a.with_value(str(changed)) if not a.name and a.value == given else a
                    for a in arguments
                ]
            else:
                copy = changed
        request = dataclasses.replace(request, stdin=request.stdin or is_first)
        # One path cannot name the runtime libraries of two architectures.
        words = [tools.own_libraries(self.platform, word) for word in spell(arguments)]
        environment = {**self._scene.environment, **variables, "TERM": "dumb"}
        with (
            sandbox.start(self._machine, request) as run,
            open(copy if copy.exists() else os.devnull, "rb") as file,
        ):
            folder = self._scene.lay_out(run)
            invocation.output_dir.mkdir(exist_ok=True)
            stdin = None if is_first else file
            run.execute(
                self._name,
                words,
                environment,
                stdin=stdin,
                folder=folder,
                seconds=seconds,
            )
        recording = run.recording
        if is_first:
            recording.stdin_of(recording.invocations[0]).rename(copy)
        if recording.lost_a_worker:
            raise UserError("a warm worker was killed; try again, or use --cold")
        for error in guard.errors(recording):
            raise UserError(error)
        recording.names = {**names, f"{folder}/": ""}
        return recording

    def record_whole(self, arguments: Sequence[Argument]) -> Recording:
        """Keeps all that gdb needs to repeat the tool, even if a script called it."""
        request = Request(results=True, stdin=True, scripts=True)
        return self._record(arguments, {}, request, None, None)

    def run(
        self,
        arguments: Sequence[Argument],
        variables: Mapping[str, str] | None = None,
        *,
        is_interleaved: bool = False,
        source: str | None = None,
        seconds: float | None = None,
    ) -> Result:
        """With `is_interleaved`, "stdout" has both streams, in the order of writing.

        `source` takes the place of the input.
        """
        # LLVM buffers stdout unless it is a terminal.
        request = Request(results=True, scripts=True, terminal=is_interleaved)
        recording = self._record(arguments, variables or {}, request, source, seconds)
        # The tools that a script calls count through what the script makes of them.
        runs = recording.invocations
        # Whatever its words, it is this run that the other platform's is set against.
        recording.invocations = [dataclasses.replace(runs[0], words=())]
        streams = {
            name: comparison.stream_of(recording, name) for name in ("stdout", "stderr")
        }
        if match := _NOT_STARTED.search(
            streams["stdout" if is_interleaved else "stderr"]
        ):
            reason = match[0].decode(errors="replace")
            raise UserError(f"on platform '{self.platform.name}': {reason}")
        status = recording.invocations[0].status
        status = -signal.SIGKILL if status is None else status
        return Result(status, streams, recording, runs)
