"""Sets the scene for running one command of a test again, as the test ran it."""

from __future__ import annotations

import os
from pathlib import Path

from ..comparison import Difference
from ..execution import sandbox
from ..execution.sandbox import Request, Run
from ..platform import programs
from .runner import Scene


def is_test(path: Path) -> bool:
    """Whether `path` names a test rather than a tool."""
    if not path.is_file():
        # A build's folder stands for the tests of its sources.
        configs = (any(each.glob("lit.site.cfg*")) for each in path.absolute().parents)
        return bool(path.suffix) and len(path.parts) > 1 and any(configs)
    if programs.machine(path):
        return False
    return not os.access(path, os.X_OK) or not programs.is_script(path)


def enter(difference: Difference) -> Scene:
    """Gives this process the folder and the input that the reference's run had."""
    recording = difference.reference.recording
    invocation = difference.reference.invocation

    def lay_out(run: Run) -> Path:
        recording.restore(invocation)
        return Path(invocation.folder)

    # The folder that this process is in is a recording's, so later runs leave it.
    with sandbox.start(recording.machine, Request(results=True)) as run:
        os.chdir(lay_out(run))
    with recording.stdin_of(invocation).open("rb") as stdin:
        os.dup2(stdin.fileno(), 0)
    return Scene(invocation.environment, lay_out)
