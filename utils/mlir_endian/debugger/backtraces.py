"""The backtrace of a run that crashed. It is shown, and never compared."""

from __future__ import annotations

import dataclasses

from ..errors import UserError
from ..execution.recording import Invocation, Recording
from . import session as debugger
from .session import Frame

#: So many of the innermost frames are shown, whoever's they are.
_INNERMOST = 8
_MOST_FRAMES = 20


@dataclasses.dataclass(frozen=True)
class Backtrace:
    #: By their depth. Of the outer ones, only the user's own are kept.
    frames: dict[int, Frame]
    #: Why there are none.
    trouble: str | None = None

    @property
    def lines(self) -> list[str]:
        lines = [f"#{depth} {frame}" for depth, frame in self.frames.items()]
        return lines or [f"none: {self.trouble}"]


def of(recording: Recording, invocation: Invocation) -> Backtrace:
    """Runs it again under gdb, since LLVM's own handler cannot unwind under qemu."""
    try:
        found = debugger.ask_about(recording, invocation, "session.backtrace")
    except UserError as error:
        return Backtrace({}, str(error))
    frames = [Frame(**fields) for fields in found[0]]
    named = [(n, f) for n, f in enumerate(frames) if f.function or f.is_own or not n]
    kept = named[:_INNERMOST] + [each for each in named[_INNERMOST:] if each[1].is_own]
    if not kept:
        return Backtrace({}, "it did not crash under gdb")
    return Backtrace(dict(kept[:_MOST_FRAMES]))
