"""Makes more runs, to learn whether a difference is the clock's, chance or a race.

The reference first runs with a fast clock. If that changes its output, both platforms
run with the same slow clock, and those two runs are compared in place of the first.
A fast clock alone would excuse too much, since a tool may give up at a deadline.
The slow clock's times still depend on how often a side reads it, so further runs of
the reference have another step.
"""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import os
import sys
from collections.abc import Callable, Iterator
from typing import Optional

from ..execution import watch
from ..execution.recording import Recording
from ..execution.sandbox import Clock
from .judgement import Difference, Judge, Judgement, judge
from .variation import keeps_steady_lines

#: Runs the test or the command again. None if that run is of no use.
Repeat = Callable[[Clock], Optional[Recording]]

#: How often the reference must repeat itself before a difference counts.
REFERENCE_REPEATS = 8

#: It takes this many times as long where other parts of the same output vary. Lines
#: in the order of their addresses often keep some place for nine runs, by chance.
_BESIDE_VARIATION = 4


@contextlib.contextmanager
def _one_processor() -> Iterator[None]:
    """LLVM sizes its pool of threads by the processors that it may use."""
    if sys.platform != "linux":
        yield
        return
    allowed = os.sched_getaffinity(0)
    # lit's workers should not all take the same one.
    os.sched_setaffinity(0, {sorted(allowed)[os.getpid() % len(allowed)]})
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
    """`is_cut_short` if a failure may have ended either side early.

    With `may_race`, a difference that goes away on one processor is only a gap.
    """
    judging = Judge(target, reference, is_cut_short=is_cut_short)
    judgement = judging.judgement()
    repeat_plainly = functools.partial(repeat_reference, Clock.REAL)
    if judgement.is_raced and not judgement.differences:
        judgement = _until_steady(judging, repeat_plainly, most_repeats)
    if not judgement.differences:
        return judgement

    fast = repeat_reference(Clock.FAST)
    if repeat_target and (not fast or _depends_on_clock(reference, fast)):
        with _one_processor():
            slow_runs = _run_slowly(target, reference, repeat_target, repeat_reference)
            if slow_runs:
                repeat = functools.partial(repeat_reference, Clock.LESS_SLOW)
                slow = _until_steady(Judge(*slow_runs), repeat, most_repeats)
                return _with_first_runs(slow, judging, fast, slow_runs[1])
    if fast and _ends_alike(fast, reference):
        judging.add_repeat(fast)
        most_repeats -= 1

    judgement = _until_steady(judging, repeat_plainly, most_repeats)
    if judgement.differences and repeat_target and may_race:
        # An emulator's threads can meet in ways that the reference's never do.
        with _one_processor():
            again = repeat_target(Clock.REAL)
        alone = again and judge(again, reference, judgement.repeats)
        if alone and not alone.differences and not alone.gaps:
            gaps = [_race(judgement.differences[0]), *judgement.gaps]
            return dataclasses.replace(judgement, differences=[], gaps=gaps)
    return judgement


def _until_steady(
    judging: Judge, repeat: Callable[[], Recording | None], most_repeats: int
) -> Judgement:
    """Repeats the reference for as long as a difference may turn out to vary there."""
    judgement = judging.judgement()
    for count in range(most_repeats * _BESIDE_VARIATION):
        differences = judgement.differences
        if count < most_repeats:
            is_open = bool(differences) or judgement.is_raced
        else:
            varies = [len(set(each.on_reference)) > 1 for each in differences]
            is_open = bool(varies) and all(varies)
        if not is_open or not (recording := repeat()):
            break
        judging.add_repeat(recording)
        judgement = judging.judgement()
    return judgement


def _race(difference: Difference) -> str:
    command = difference.reference.command
    return f"it differs in some runs only, as when threads race: {command}"


def _saw_our_clock(recording: Recording) -> bool:
    return any(event.kind == watch.CLOCK for event in recording.all_events)


def _depends_on_clock(reference: Recording, fast: Recording) -> bool:
    if not _saw_our_clock(fast):
        return False
    judgement = judge(fast, reference)
    return bool(judgement.differences or judgement.gaps)


def _ends_alike(first: Recording, second: Recording) -> bool:
    """A run that our clock made fail has not done the work that is to be compared."""
    statuses = [[each.status for each in r.invocations] for r in (first, second)]
    return statuses[0] == statuses[1]


def _run_slowly(
    target: Recording,
    reference: Recording,
    repeat_target: Repeat,
    repeat_reference: Repeat,
) -> tuple[Recording, Recording] | None:
    """The target and the reference with the slow clock, unless it does not serve."""
    runs = []
    for first, repeat in ((reference, repeat_reference), (target, repeat_target)):
        run = repeat(Clock.SLOW)
        if not run or not _saw_our_clock(run) or not _ends_alike(run, first):
            return None
        runs.append(run)
    return runs[1], runs[0]


def _with_first_runs(
    slow: Judgement, judging: Judge, fast: Recording | None, slow_reference: Recording
) -> Judgement:
    """Adds to `slow` what the first runs show: a line that no clock changes counts."""
    other_clocks = [fast, slow_reference] if fast else [slow_reference]
    for recording in other_clocks:
        judging.add_repeat(recording)
    first = judging.judgement()
    races = [
        _race(each)
        for each in first.differences
        if not each.samples or not keeps_steady_lines(each.target or b"", each.samples)
    ]
    gaps = list(dict.fromkeys([*slow.gaps, *races]))
    repeats = [each for each in other_clocks if _ends_alike(each, slow_reference)]
    return dataclasses.replace(slow, gaps=gaps, repeats=[*repeats, *slow.repeats])
