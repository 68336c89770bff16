"""Makes more runs, until a difference is known to be steady or is explained."""

from __future__ import annotations

import contextlib
import dataclasses
import os
import sys
from collections.abc import Callable, Iterator
from typing import Optional

from ..execution.recording import Recording
from ..execution.sandbox import Clock
from .judgement import Baseline, Judgement

#: Runs the test or the command again. None if that run is of no use.
Repeat = Callable[[Clock], Optional[Recording]]

#: How often the reference must repeat itself before a difference counts.
REFERENCE_REPEATS = 8


@contextlib.contextmanager
def _one_processor() -> Iterator[None]:
    """LLVM sizes its pool of threads by the processors that it may use."""
    if sys.platform != "linux":
        yield
        return
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def compare(
    target: Recording,
    reference: Recording,
    *,
    repeat_reference: Repeat,
    repeat_target: Repeat | None = None,
    may_race: bool = False,
    is_cut_short: bool = False,
    most_repeats: int = REFERENCE_REPEATS,
) -> Judgement:
    baseline = Baseline(reference, is_cut_short=is_cut_short)
    judgement = baseline.judge(target)
    for _ in range(most_repeats):
        if judgement.differences and (repeat := repeat_reference(Clock.REAL)):
            baseline.add_repeat(repeat)
            judgement = baseline.judge(target)
    if judgement.differences and repeat_target and may_race:
        # An emulator's threads can meet in ways that the reference's never do.
        with _one_processor():
            again = repeat_target(Clock.REAL)
        alone = again and baseline.judge(again)
        if alone and not alone.differences and not alone.gaps:
            command = judgement.differences[0].reference.command
            race = f"it differs in some runs only, as when threads race: {command}"
            gaps = [race, *judgement.gaps]
            return dataclasses.replace(judgement, differences=[], gaps=gaps)
    return judgement
