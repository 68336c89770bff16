"""Runs a tool on one side and records what it did, less the incidental."""

from __future__ import annotations

import contextlib
import dataclasses
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from .. import tools
from ..errors import UserError
from ..platforms import Platform
from .invocation import Argument, Invocation

_NOISE = re.compile(
    rb"^(?:qemu(?:-\w+)?: |warning: failed to compute relocation: ).*\n?", re.M
)
_CRASH_REPORT = re.compile(rb"(?:PLEASE submit a bug report|Stack dump:\n).*", re.S)
_INCIDENTAL = (
    (re.compile(rb"\[thread [^\]\n]*\]"), b"[thread]"),
    (re.compile(rb"base@ = 0x[0-9a-f]+"), b"base@ = <address>"),
)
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
class Result:
    #: Negative for a signal.
    status: int
    #: By name: "stdout", "stderr" and each file that was written.
    streams: dict[str, bytes]

    @property
    def ending(self) -> str:
        if self.status >= 0:
            return f"exits with status {self.status}"
        return f"crashes ({signal.strsignal(-self.status)})"

    @property
    def usage_error(self) -> str | None:
        match = self.status > 0 and _BAD_USAGE.search(self.streams["stderr"])
        return match[0].decode(errors="replace") if match else None


@contextlib.contextmanager
def _process(argv: list[str], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    """A process that ends with the block, and so does whatever it started."""
    with subprocess.Popen(argv, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                if sys.platform == "win32":
                    process.kill()
                else:
                    os.killpg(process.pid, signal.SIGKILL)


def _tee_stdin(copy: BinaryIO, pipe: int) -> None:
    with contextlib.suppress(OSError), copy, open(pipe, "wb", buffering=0) as tool:
        while chunk := os.read(0, 1 << 16):
            copy.write(chunk)
            tool.write(chunk)


def _read_terminal(terminal: int) -> bytes:
    chunks = []
    # Linux reports the end of a terminal's output as an error.
    with contextlib.suppress(OSError):
        while chunk := os.read(terminal, 1 << 16):
            chunks.append(chunk)
    return b"".join(chunks)


class ToolRunner:
    """One tool on one platform."""

    def __init__(
        self, platform: Platform, tool: str, invocation: Invocation, *, stock: bool
    ) -> None:
        self.platform = platform
        self.invocation = invocation
        self.stock = stock
        self.command = tools.command(platform, tool, stock=stock)
        self.tool = Path(tool).stem

    def with_tool(self, tool: str) -> ToolRunner:
        return ToolRunner(self.platform, tool, self.invocation, stock=self.stock)

    def _words(self, argument: Argument) -> Sequence[str]:
        folder = self.platform.library_dir
        if argument.name != "shared-libs" or not argument.value or not folder:
            return argument.words
        # One path cannot name the runtime libraries of two architectures.
        own = {path: folder / Path(path).name for path in argument.value.split(",")}
        paths = [str(file) if file.is_file() else path for path, file in own.items()]
        return argument.with_value(",".join(paths)).words

    @contextlib.contextmanager
    def _stdin(self) -> Iterator[BinaryIO]:
        copy = self.invocation.stdin_copy
        if not self.invocation.reads_stdin or copy.exists():
            with open(copy if copy.exists() else os.devnull, "rb") as file:
                yield file
            return
        # Reading it all first would hang where the tool turns out not to want it.
        read_end, write_end = os.pipe()
        arguments = (copy.open("wb", buffering=0), write_end)
        threading.Thread(target=_tee_stdin, args=arguments, daemon=True).start()
        with open(read_end, "rb") as file:
            yield file

    @contextlib.contextmanager
    def _start(
        self, arguments: Sequence[Argument], output: int
    ) -> Iterator[subprocess.Popen[bytes]]:
        shutil.rmtree(self.invocation.output_dir, ignore_errors=True)
        self.invocation.output_dir.mkdir()
        argv = self.command.argv + [w for a in arguments for w in self._words(a)]
        env = {**os.environ, **self.command.env}
        # A JIT leaves a dump for perf in a shared folder, and complains if it cannot.
        env.setdefault("JITDUMPDIR", str(self.invocation.output_dir.parent))
        env.update(LLVM_DISABLE_SYMBOLIZATION="1", TERM="dumb")
        with self._stdin() as stdin:
            options = {"stdin": stdin, "stdout": output, "stderr": output, "env": env}
            with _process(argv, **options) as process:
                yield process

    def _clean(self, data: bytes, *, is_stderr: bool, crashed: bool) -> bytes:
        if is_stderr:
            if match := _NOT_STARTED.search(data):
                reason = match[0].decode(errors="replace")
                raise UserError(f"on platform '{self.platform.name}': {reason}")
            data = _NOISE.sub(b"", _CRASH_REPORT.sub(b"", data) if crashed else data)
        elif b"\0" in data:
            return data
        names = {self.command.program: self.tool}
        if self.platform.endian_prefix:
            names[self.platform.plugin] = self.platform.plugin.name
        if self.platform.library_dir:
            names[self.platform.library_dir] = "<libraries>"
        for path, name in names.items():
            data = data.replace(os.fsencode(path), os.fsencode(name))
        for pattern, replacement in _INCIDENTAL:
            data = pattern.sub(replacement, data)
        return data

    def _files(self) -> Iterator[tuple[str, bytes]]:
        folder = self.invocation.output_dir
        for file in sorted(filter(Path.is_file, folder.rglob("*"))):
            first, *rest = file.relative_to(folder).parts
            name = os.path.join(self.invocation.output_names.get(first, first), *rest)
            yield f"file '{name}'", file.read_bytes()

    def run(self, arguments: Sequence[Argument]) -> Result:
        with self._start(arguments, subprocess.PIPE) as process:
            stdout, stderr = process.communicate()
        crashed = process.returncode < 0
        streams = {"stdout": stdout, **dict(self._files()), "stderr": stderr}
        return Result(
            process.returncode,
            {
                name: self._clean(data, is_stderr=name == "stderr", crashed=crashed)
                for name, data in streams.items()
            },
        )

    def run_interleaved(self, arguments: Sequence[Argument]) -> Result:
        """Gives stdout and stderr as one "stderr", in the order they were written."""
        import tty

        # LLVM buffers stdout unless it is a terminal.
        terminal, device = os.openpty()
        with open(terminal, "rb"), open(device, "wb") as ours:
            tty.setraw(device)
            with self._start(arguments, device) as process:
                ours.close()
                data = _read_terminal(terminal)
                process.wait()
        data = self._clean(data, is_stderr=True, crashed=process.returncode < 0)
        return Result(process.returncode, {"stderr": data})


#: The name under which it was released.
Side = ToolRunner
