"""Runs many GoogleTest cases in one process, since starting one for each is slow.

A batch can only settle that a case passes with the same output everywhere. Any other
case then runs by itself, and gets its verdict in the usual way.
"""

from __future__ import annotations

import collections
import copy
import dataclasses
import fcntl
import hashlib
import pickle
import re
from collections.abc import Sequence
from typing import Any

from .. import comparison
from ..execution import scratch
from . import records
from .evaluation import TestRunner
from .program_tests import ProgramCall, ProgramTest
from .runs import TestRun

#: A batch's cases are named in one argument, whose length the system limits.
_MOST_CASES = 500

#: Fewer than this are not worth a process of their own.
_FEWEST_CASES = 50

_CASE = re.compile(
    rb"\[ RUN      \] (\S+)\n(.*?)\[ +(OK|FAILED|SKIPPED) +\] \1(?![\w/])[^\n]*\n", re.S
)


@dataclasses.dataclass(frozen=True)
class BatchResult:
    #: The cases that passed everywhere with the same output, and that output.
    agreeing: dict[str, str]
    #: The cases that failed on some platform.
    failing: set[str]
    #: For the cache: what each run used.
    inputs: list[dict[str, bool] | None]


def _program_of(call: ProgramCall) -> ProgramCall:
    """What the cases of one batch have in common."""
    own = call.ctest_test
    return ProgramCall(
        call.argv, (), own and dataclasses.replace(own, name="", command=())
    )


def assign(tests: Sequence[Any], workers: int) -> None:
    """Gives a batch to each GoogleTest case among the tests that are about to run."""
    by_program = collections.defaultdict(list)
    for test in tests:
        record = records.of_test(test)
        is_on_both = record.on_reference or not record.has_own_reference
        if isinstance(test, ProgramTest) and test.call.cases and is_on_both:
            by_program[_program_of(test.call)].append(test)
    for cases in (each for each in by_program.values() if len(each) > 1):
        count = max(min(workers, len(cases) // _FEWEST_CASES), 1)
        count = max(count, len(cases) // _MOST_CASES + 1)
        # Neighbours go to different batches, so that each worker starts on its own.
        for members in (cases[start::count] for start in range(count)):
            batch = tuple(test.call.cases[0] for test in members)
            for test in members:
                test.batch = batch


def as_one_test(test: ProgramTest) -> ProgramTest:
    """A test that runs the whole batch of `test`."""

    def widened(member: ProgramTest) -> ProgramTest:
        whole = copy.copy(member)
        whole.call = dataclasses.replace(member.call, cases=test.batch)
        return whole

    whole, record = widened(test), records.of_test(test)
    on_reference = record.on_reference and widened(record.on_reference)
    whole.endian = dataclasses.replace(record, on_reference=on_reference)
    return whole


def _cases_of(run: TestRun, program: str) -> dict[str, tuple[bytes, bytes]]:
    """The result and the output of each case. None count if the run is in doubt."""
    outcome, invocations = run.outcome, run.recording.invocations
    own = next((each for each in invocations if each.name == program), None)
    if not own or own.unseen or outcome.errors or outcome.doubts or run.ran_host_python:
        return {}
    if any(each.changed for each in invocations) or len(invocations) > 1:
        return {}  # Nothing says which case a file or another tool belongs to.
    output = comparison.stream_of(run.recording, "stdout")
    cases = {m[1].decode(): (m[3], m[2]) for m in _CASE.finditer(output)}
    has_failure = any(result == b"FAILED" for result, _ in cases.values())
    # A program may fail outside its cases, as it sets up or ends.
    return cases if own.status == int(has_failure) else {}


def _run(runner: TestRunner, tries_stock: bool) -> BatchResult:
    program = runner.test.call.argv[0].rpartition("/")[2]
    target = runner.on_target(results=True)
    sides = [_cases_of(target, program)]
    if runner.config.reference:
        sides.append(_cases_of(runner.on_reference(), program))
    failing = {n for side in sides for n, case in side.items() if case[0] == b"FAILED"}
    if tries_stock and target.recording.repairs:
        sides.append(_cases_of(runner.on_target(results=True, stock=True), program))
    agreeing = {
        name: case[1].decode(errors="replace")
        for name, case in sides[0].items()
        if case[0] == b"OK" and all(side.get(name) == case for side in sides)
    }
    return BatchResult(agreeing, failing, [run.inputs for run in runner.runs])


def result_of(runner: TestRunner, tries_stock: bool) -> BatchResult:
    """The first worker to ask runs the batch that `runner` has, and others wait."""
    call = runner.test.call
    key = hashlib.sha256(ascii([_program_of(call), call.cases]).encode()).hexdigest()
    with (scratch.root() / f"batch-{key}").open("a+b") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        file.seek(0)
        if not (saved := file.read()):
            file.write(saved := pickle.dumps(_run(runner, tries_stock)))
    result: BatchResult = pickle.loads(saved)
    return result
