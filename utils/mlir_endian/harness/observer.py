"""Does for a config or a test format, in this process, what tools/watch does."""

from __future__ import annotations

import builtins
import contextlib
import functools
import inspect
import io
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import lit

from ..execution import watch
from ..execution.machine import Machine
from ..execution.sandbox import Run
from ..platform import programs
from .lit_patches import replaced

#: Python's audit events for files.
_PATH_EVENTS = {
    "os.chdir": watch.PROBED,
    "os.listdir": watch.READ,
    "os.scandir": watch.READ,
    "os.mkdir": watch.CHANGED,
    "os.remove": watch.CHANGED,
    "os.rename": watch.CHANGED,
    "shutil.rmtree": watch.CHANGED,
}

#: What lit's shell calls for `mkdir` and `rm`.
_OVERLAID = (
    (os, "access", watch.Use.READ),
    (os, "stat", watch.Use.READ),
    (os, "chmod", watch.Use.WRITE),
    (os, "mkdir", watch.Use.NAME),
    (os, "remove", watch.Use.NAME),
    (shutil, "rmtree", watch.Use.NAME),
)

#: lit runs these with Python. They do nothing but read files.
_BUILT_INS = [
    os.path.join(
        os.path.dirname(os.path.abspath(lit.__file__)), "builtin_commands", name
    )
    for name in ("cat.py", "diff.py")
]

_POPEN = inspect.signature(subprocess.Popen.__init__)

#: The last is told of this process's events, unless it is None.
_listeners: list[_Observer | None] = [None]


def _on_audit_event(name: str, arguments: tuple[Any, ...]) -> None:
    if observer := _listeners[-1]:
        if name == "open":
            writes = arguments[2] & (os.O_WRONLY | os.O_RDWR)
            observer.note(watch.WRITTEN if writes else watch.READ, arguments[0])
        elif name in _PATH_EVENTS:
            observer.note(_PATH_EVENTS[name], arguments[0])


@functools.cache
def _start_listening() -> None:
    sys.addaudithook(_on_audit_event)


@contextlib.contextmanager
def _telling(observer: _Observer | None) -> Iterator[None]:
    _listeners.append(observer)
    try:
        yield
    finally:
        _listeners.pop()


def paused() -> contextlib.AbstractContextManager[None]:
    """For what the harness itself does in the middle of a test."""
    return _telling(None)


def _program_of(call: dict[str, Any]) -> str:
    """A name to find on PATH, or an absolute path. `call` has Popen's arguments."""
    words = call["args"]
    first = words[0] if isinstance(words, (list, tuple)) else words
    program = os.fsdecode(
        call.get("executable") or ("/bin/sh" if call.get("shell") else first)
    )
    if os.sep in program:
        return os.path.join(os.getcwd(), call.get("cwd") or "", program)
    return program


def _hand_over(call: dict[str, Any], root: Path) -> None:
    """Changes Popen's arguments so that the recorder in `root` starts the program."""
    if watch.VARIABLE not in call["env"] or call.get("shell"):
        return
    folders = os.pathsep.join(os.get_exec_path(call["env"]))
    with paused():
        file = shutil.which(_program_of(call), path=folders)
        if not file or file.startswith(f"{root}/") or not programs.is_program(file):
            return
    words = call["args"] if isinstance(call["args"], (list, tuple)) else [call["args"]]
    call["executable"] = None
    call["args"] = [root / "recorder", "--start", root, file, *words]


@contextlib.contextmanager
def starting_on(machine: Machine) -> Iterator[None]:
    """Lets the block, which is no part of a run, start the machine's programs."""
    popen, system = subprocess.Popen.__init__, os.system

    def start(*arguments: Any, **options: Any) -> None:
        call = _POPEN.bind(*arguments, **options)
        given, words = call.arguments, call.arguments["args"]
        variables = os.environ if given.get("env") is None else given["env"]
        # A config may load another, and the harness makes runs of its own meanwhile.
        if watch.VARIABLE not in variables:
            given["env"] = machine.environment(variables)
            _hand_over(given, machine.root)
        popen(*call.args, **call.kwargs)
        arguments[0].args = words

    def call_shell(line: str) -> int:
        added = machine.environment(os.environ).items() - os.environ.items()
        exports = (f"export {name}={shlex.quote(value)}; " for name, value in added)
        return system(f"{''.join(exports)}exec /bin/sh -c {shlex.quote(line)}")

    with (
        replaced(subprocess.Popen, "__init__", start),
        replaced(os, "system", call_shell if machine.watch.host else system),
    ):
        yield


class _Observer:
    def __init__(self, run: Run, move: Callable[[str], str]) -> None:
        self._run, self._kinds, self._move = run, run.request.event_kinds, move

    def note(self, kind: str, path: object, process: int = 0) -> None:
        if kind in self._kinds and isinstance(path, (str, bytes, os.PathLike)):
            # Taking out `..` would be wrong after a link.
            whole = os.path.join(os.getcwd(), os.fsdecode(path))
            self._run.events.append(watch.Event(kind, process, whole))

    def probing(self, real: Callable[..., Any]) -> Callable[..., Any]:
        def probe(path: Any, *more: Any, **options: Any) -> Any:
            if _listeners[-1] is self:
                self.note(watch.PROBED, path)
            return real(path, *more, **options)

        return probe

    def overlaying(
        self, real: Callable[..., Any], use: watch.Use
    ) -> Callable[..., Any]:
        def call(path: Any, *more: Any, **options: Any) -> Any:
            if _listeners[-1] is self and not isinstance(path, int):
                folder = options.get("dir_fd")
                path = self._run.find_copy(os.fsdecode(path), folder, use)
            return real(path, *more, **options)

        return call

    def opening(self, real: Callable[..., Any]) -> Callable[..., Any]:
        def call(file: Any, mode: str = "r", *more: Any, **options: Any) -> Any:
            use = watch.Use.WRITE if set(mode) & set("wax+") else watch.Use.READ
            return self.overlaying(real, use)(file, mode, *more, **options)

        return call

    def starting(self, real: Callable[..., None]) -> Callable[..., None]:
        def move(word: Any) -> Any:
            return self._move(word) if isinstance(word, str) else word

        def start(*arguments: Any, **options: Any) -> None:
            call = _POPEN.bind(*arguments, **options)
            given, words = call.arguments, call.arguments["args"]
            is_list = isinstance(words, (list, tuple))
            words = [move(word) for word in words] if is_list else move(words)
            given["args"] = words
            given["executable"] = move(given.get("executable"))
            variables = os.environ if given.get("env") is None else given["env"]
            given["env"] = self._run.watched(variables)
            is_built_in = is_list and len(words) > 1 and words[1] in _BUILT_INS
            if is_built_in and watch.READ in self._kinds:
                given["env"]["PYTHONDONTWRITEBYTECODE"] = "1"
            # The child knows its folder only by where the links to it led.
            self.note(watch.PROBED, given.get("cwd"))
            program = _program_of(given)
            if not is_built_in:
                _hand_over(given, self._run.root)
            try:
                real(*call.args, **call.kwargs)
            except OSError:
                for kind in (watch.STARTED, watch.NOT_STARTED):
                    self._run.events.append(watch.Event(kind, 0, program))
                raise
            process, arguments[0].args = arguments[0].pid, words
            self._run.events.append(watch.Event(watch.STARTED, process, program))
            if is_built_in:
                self.note(watch.BUILT_IN, program, process)

        return start


@contextlib.contextmanager
def observing(run: Run, move: Callable[[str], str]) -> Iterator[None]:
    """Adds what the block does to `run`. Each word of its commands goes via `move`."""
    observer, popen = _Observer(run, move), subprocess.Popen
    with contextlib.ExitStack() as stack:
        start = observer.starting(popen.__init__)
        stack.enter_context(replaced(popen, "__init__", start))
        if run.request.results:
            _start_listening()
        if run.request.overlay:
            for module in (builtins, io):
                stack.enter_context(replaced(module, "open", observer.opening(io.open)))
            for module, name, use in _OVERLAID:
                call = observer.overlaying(getattr(module, name), use)
                stack.enter_context(replaced(module, name, call))
        if run.request.reads:
            for name in ("stat", "lstat", "access", "readlink"):
                probe = observer.probing(getattr(os, name))
                stack.enter_context(replaced(os, name, probe))
        with _telling(observer):
            yield
