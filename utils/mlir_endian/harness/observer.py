"""Sees what a test format does in this process, as tools/watch does in the others."""

from __future__ import annotations

import contextlib
import functools
import inspect
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from typing import Any

import lit

from ..execution import watch
from ..execution.sandbox import Run
from .lit_patches import replaced

#: Python's audit events for files.
_PATH_EVENTS = {
    "os.listdir": watch.READ,
    "os.scandir": watch.READ,
    "os.mkdir": watch.CHANGED,
    "os.remove": watch.CHANGED,
    "os.rename": watch.CHANGED,
    "shutil.rmtree": watch.CHANGED,
}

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
            first = words[0] if is_list else words
            if given.get("shell"):
                first = "/bin/sh"
            program = os.fsdecode(given["executable"] or first)
            if os.sep in program:
                program = os.path.join(os.getcwd(), given.get("cwd") or "", program)
            try:
                real(*call.args, **call.kwargs)
            except OSError:
                for kind in (watch.STARTED, watch.NOT_STARTED):
                    self._run.events.append(watch.Event(kind, 0, program))
                raise
            process = arguments[0].pid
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
        if run.request.reads:
            _start_listening()
            for name in ("stat", "lstat", "access"):
                probe = observer.probing(getattr(os, name))
                stack.enter_context(replaced(os, name, probe))
        with _telling(observer):
            yield
