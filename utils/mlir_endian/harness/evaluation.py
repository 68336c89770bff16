"""Makes the runs that a test's verdict needs, and the experiments that follow it."""

from __future__ import annotations

import contextlib
import copy
import dataclasses
import functools
import re
import shlex
from collections.abc import Callable, Iterator
from typing import Any

import lit.Test

from .. import comparison
from ..comparison import Judgement
from ..execution.machine import Machine
from ..execution.recording import Invocation, Recording
from ..execution.sandbox import Clock, Request
from ..options import BLOB_ORDERS
from . import features, lit_patches, python_needs, records, runs, verdict
from .known import KnownDifference
from .program_tests import ProgramTest
from .runs import TestRun
from .verdict import PASSING, Markers, Outcome, Verdict

#: Runs an invocation that crashed again under gdb, and gives the lines to show.
Backtracer = Callable[[Recording, Invocation], list[str]]

#: Without --compare no tool's status is recorded, and only the log can tell.
_SIGN_OF_CRASH = re.compile(
    r"Stack dump:|PLEASE submit a bug report|uncaught target signal"
    r"|(Exit Code|exit status): (-\d+|13[2-69])\b"
)

_NOT_COMPARED = Judgement(differences=[], varying=[], gaps=[])


class TestRunner:
    """Runs one test, as often as is asked, on the target or the reference."""

    def __init__(
        self, test_format: Any, test: Any, lit_config: Any, request: Request
    ) -> None:
        self._format, self._lit_config, self.request = test_format, lit_config, request
        self.test, self.config = test, records.of_config(test.config)
        self.runs: list[TestRun] = []

    def on_target(self, time_limit: int = 0, **changes: Any) -> TestRun:
        """`changes` are fields of `Request` that differ for this run."""
        return self._run(self.test, self.config.target, time_limit, changes)

    def on_reference(self, time_limit: int = 0, **changes: Any) -> TestRun:
        assert self.config.reference
        test, machine = self.test_on_reference, self.config.reference
        return self._run(test, machine, time_limit, changes)

    @contextlib.contextmanager
    def experimenting(self, accepted: TestRun) -> Iterator[None]:
        """The block's runs may go wrong, and must not leave that in the user's files.

        So they work in the sandbox. If one still wrote outside it, the run whose
        verdict stands is made once more.
        """
        usual, count = self.request, len(self.runs)
        self.request = dataclasses.replace(usual, results=True)
        yield
        self.request = usual
        if any(run.wrote_outside for run in self.runs[count:]):
            self.on_target(blob_guess=accepted.request.blob_guess)

    def without_repairs(self, repaired: TestRun) -> TestRun:
        """A wrong value may send a tool into a loop, so this run has a time limit."""
        return self.on_target(int(60 + 10 * repaired.seconds), stock=True, results=True)

    @functools.cached_property
    def first_on_reference(self) -> TestRun:
        return self.on_reference()

    @functools.cached_property
    def test_on_reference(self) -> Any:
        """None if the reference's config leaves it out, or was not loaded."""
        record = records.of_test(self.test)
        if not record.has_own_reference:
            # Plain lit loads a config for the target alone.
            return None if self.config.asks_processor else self.test
        if record.on_reference is None:
            return None
        # The target's copy has what lit's command line says of the test.
        test = copy.copy(self.test)
        test.suite, test.config = record.on_reference.suite, record.on_reference.config
        if isinstance(test, ProgramTest):
            test.call = record.on_reference.call
        return test

    def _run(
        self, test: Any, machine: Machine, time_limit: int, changes: dict[str, Any]
    ) -> TestRun:
        lit_config = self._lit_config
        request = dataclasses.replace(self.request, **changes)
        if time_limit:
            test, lit_config = lit_patches.with_time_limit(test, lit_config, time_limit)
        self.runs.append(
            runs.run_test(self._format, test, lit_config, machine, request)
        )
        return self.runs[-1]


@dataclasses.dataclass(frozen=True)
class Evaluation:
    target: TestRun
    judgement: Judgement
    verdict: Verdict
    #: The order of blobs that the target's run guessed, where a tool would ask.
    blob_guess: str
    #: The programs and plugins for which no other order would do.
    blob_orders: dict[str, str] = dataclasses.field(default_factory=dict)


def evaluate(runner: TestRunner, known: KnownDifference | None) -> Evaluation:
    """If a tool had to guess the order of its blobs, the test runs with both."""
    first = _evaluate_with(runner, known, BLOB_ORDERS[0])
    users = first.target.recording.blob_users
    if not users:
        return first
    if first.verdict.code in PASSING:
        with runner.experimenting(first.target):
            second = _evaluate_with(runner, known, BLOB_ORDERS[1])
    else:
        second = _evaluate_with(runner, known, BLOB_ORDERS[1])
    passing = [each for each in (first, second) if each.verdict.code in PASSING]
    if len(passing) != 1:
        return first
    orders = dict.fromkeys(sorted(users), passing[0].blob_guess)
    return dataclasses.replace(passing[0], blob_orders=orders)


def _evaluate_with(
    runner: TestRunner, known: KnownDifference | None, blob_guess: str
) -> Evaluation:
    target = runner.on_target(blob_guess=blob_guess)
    if _needs_host_python(runner, target):
        # All the test's later runs need it too.
        runner.request = dataclasses.replace(runner.request, host_python=True)
        target = runner.on_target(blob_guess=blob_guess)
    markers = _markers(target.test, runner.config.target)
    reference, judgement = None, _NOT_COMPARED
    if runner.config.reference and _is_worth_comparing(target.outcome, markers):
        if runner.test_on_reference is None:
            name = runner.config.reference.platform.name
            reference = Outcome(name, lit.Test.UNSUPPORTED)
        else:
            reference = runner.first_on_reference.outcome
            judgement = _compare_outputs(runner, target, blob_guess)
    decided = verdict.decide(target.outcome, reference, judgement, markers, known)
    return Evaluation(target, judgement, decided, blob_guess)


def _needs_host_python(runner: TestRunner, target: TestRun) -> bool:
    machine = target.recording.machine
    if not machine.python or machine.options.platform_python:
        return False
    ran_python = any(each.is_python for each in target.recording.invocations)
    if not ran_python or not machine.platform.emulator or runner.request.host_python:
        return False
    if runner.request.results:
        return python_needs.are_unmet(target.recording)
    if target.outcome.code is not lit.Test.FAIL:
        return False
    return python_needs.are_unmet(runner.on_target(results=True).recording)


def _markers(test: Any, target: Machine) -> Markers:
    platform = target.platform
    has_repairs = platform.byte_order == "big" and not target.options.stock
    fails_anywhere = features.as_little_endian(test, platform).isExpectedToFail()
    return Markers(
        xfail=test.isExpectedToFail(),
        unsupported=lit_patches.would_be_skipped(test),
        may_be_repaired=has_repairs and not fails_anywhere,
    )


def _is_worth_comparing(target: Outcome, markers: Markers) -> bool:
    if target.passed:
        return target.ran_tools and (markers.may_be_repaired or not markers.xfail)
    return target.ran and not (markers.xfail or markers.unsupported)


def _repeating(
    first: TestRun, run: Callable[..., TestRun], **changes: Any
) -> comparison.Repeat:
    """`run` is the method of `TestRunner` that made `first`, with these `changes`."""
    # A tool that works until some time has passed may never end with our clock.
    start_up = 90 if first.recording.machine.platform.emulator else 15
    time_limit = int(start_up + 5 * first.seconds)

    def repeat(clock: Clock) -> Recording | None:
        again = run(0 if clock is Clock.REAL else time_limit, clock=clock, **changes)
        return None if again.outcome.code is lit.Test.TIMEOUT else again.recording

    return repeat


def _compare_outputs(runner: TestRunner, target: TestRun, blob_guess: str) -> Judgement:
    reference = runner.first_on_reference
    outcomes = target.outcome, reference.outcome
    if any(o.errors or not o.ran or o.code is lit.Test.TIMEOUT for o in outcomes):
        return _NOT_COMPARED
    both_passed = all(outcome.passed for outcome in outcomes)
    repeat_target = _repeating(target, runner.on_target, blob_guess=blob_guess)
    return comparison.compare(
        target.recording,
        reference.recording,
        repeat_reference=_repeating(reference, runner.on_reference),
        repeat_target=repeat_target if both_passed else None,
        may_race=True,
        is_cut_short=not both_passed,
    )


def needs_repairs(runner: TestRunner, evaluation: Evaluation) -> bool:
    """Whether a test that passed fails or differs without the repairs."""
    target = evaluation.target.recording
    if evaluation.verdict.code not in PASSING or not target.repairs:
        return False
    if target.machine.platform.byte_order != "big":
        return False
    has_results = runner.request.results
    with runner.experimenting(evaluation.target):
        stock = runner.without_repairs(evaluation.target)
        if not stock.outcome.passed or not has_results:
            return not stock.outcome.passed
        judgement = comparison.compare(
            stock.recording,
            target,
            repeat_reference=_repeating(
                evaluation.target, runner.on_target, blob_guess=evaluation.blob_guess
            ),
            repeat_target=_repeating(stock, runner.on_target, stock=True),
            most_repeats=1,
        )
    return bool(judgement.differences)


def backtrace(runner: TestRunner, evaluation: Evaluation, trace: Backtracer) -> str:
    """Of the first tool that crashed under the emulator, where LLVM prints none."""
    target, outcome = runner.config.target, evaluation.target.outcome
    if not (target.platform.emulator and target.has_recorder):
        return ""
    if outcome.code is lit.Test.TIMEOUT or outcome.expected_to_fail:
        return ""
    has_crash = evaluation.target.recording.first_crash
    if not has_crash and not _SIGN_OF_CRASH.search(outcome.output):
        return ""
    # gdb needs all that the crashing command was given.
    recording = runner.on_target(results=True, stdin=True).recording
    if not (crash := recording.first_crash):
        return ""
    command = shlex.join([crash.name, *crash.words])
    title = f"Backtrace on {target.platform.name} of: {command}"
    return "\n  ".join([title, *trace(recording, crash)]) + "\n"
