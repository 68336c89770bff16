"""Ends a test that has timed out, on Linux with a Python that has no psutil."""

from __future__ import annotations

import contextlib
import os
import signal
from pathlib import Path


def _parents() -> dict[int, int]:
    parents = {}
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError, IndexError):
            # The name comes in brackets, and may itself hold any character.
            fields = (process / "stat").read_bytes().rpartition(b")")[2].split()
            parents[int(process.name)] = int(fields[1])
    return parents


def kill_with_descendants(pid: int) -> None:
    parents = _parents()
    doomed = [pid]
    for process in doomed:
        doomed += [child for child, parent in parents.items() if parent == process]
        with contextlib.suppress(ProcessLookupError):
            os.kill(process, signal.SIGKILL)
