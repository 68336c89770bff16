"""Adds a backtrace to the output of a test that failed because a tool crashed."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable

import lit.Test

from ..debugger import backtraces
from ..execution.bench import Request
from .trial import Trial

#: Without --compare no tool's status is recorded, and only the log can tell.
_SIGN = re.compile(
    r"Stack dump:|PLEASE submit a bug report|uncaught target signal"
    r"|(Exit Code|exit status): (-\d+|13[2-69])\b"
)


def _may_have_crashed(trial: Trial) -> bool:
    launchers, result = trial.recording.launchers, trial.result
    if not (launchers.platform.emulator and launchers.has_recorder):
        return False
    if result.code is lit.Test.TIMEOUT or trial.test.isExpectedToFail():
        return False
    return bool(
        backtraces.first_crash(trial.recording.runs) or _SIGN.search(result.output)
    )


def report(trial: Trial, repeat: Callable[[Request], Trial]) -> str:
    """Runs the test again, to have all that the crashing command was given."""
    if not _may_have_crashed(trial):
        return ""
    recording = repeat(Request(results=True, stdin=True)).recording
    if not (run := backtraces.first_crash(recording.runs)):
        return ""
    lines = backtraces.of(recording, run).lines
    name, command = recording.launchers.platform.name, [run.name, *run.words]
    title = f"Backtrace on {name} of: {shlex.join(command)}"
    return "\n  ".join([title, *lines]) + "\n"
