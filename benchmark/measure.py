"""Measures whole processes, taking turns so that both sides meet the same load."""

from __future__ import annotations

import contextlib
import ctypes
import dataclasses
import os
import shlex
import statistics
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from mlir_endian.errors import UserError

_PR_SET_CHILD_SUBREAPER = 36


@dataclasses.dataclass(frozen=True)
class Job:
    argv: Sequence[str | Path]
    stdin: Path | None = None
    may_fail: bool = False
    #: A lit run's warm workers are not its children, but their time counts.
    is_lit: bool = False


@dataclasses.dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_bytes: float

    def __str__(self) -> str:
        if self.seconds < 1:
            return f"{self.seconds * 1000:.1f} ms"
        return f"{self.seconds:.2f} s"

    @property
    def megabytes(self) -> float:
        return self.peak_bytes / 1e6


def _reap_orphans() -> float:
    """Their processor time. Workers end within a moment of their run."""
    time.sleep(1)
    seconds = 0.0
    with contextlib.suppress(ChildProcessError):
        while (ended := os.wait4(-1, os.WNOHANG))[0]:
            seconds += ended[2].ru_utime + ended[2].ru_stime
    return seconds


def _run(job: Job) -> Cost:
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(job.is_lit))
    with open(job.stdin or os.devnull, "rb") as stdin:
        start = time.perf_counter()
        process = subprocess.Popen(job.argv, stdin=stdin, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    process.returncode = status
    if status and not job.may_fail:
        raise UserError(f"this failed: {shlex.join(map(str, job.argv))}")
    orphans = _reap_orphans() if job.is_lit else 0
    return Cost(
        seconds, usage.ru_utime + usage.ru_stime + orphans, usage.ru_maxrss * 1024
    )


def side_by_side(*jobs: Job, rounds: int) -> list[Cost]:
    """The median cost of each job."""
    os.sync()  # Inputs that were just written would go to disk during the runs.
    samples = [[_run(job) for job in jobs] for _ in range(rounds)]
    return [
        Cost(
            statistics.median(cost.seconds for cost in costs),
            statistics.median(cost.cpu_seconds for cost in costs),
            statistics.median(cost.peak_bytes for cost in costs),
        )
        for costs in zip(*samples)
    ]
