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
import os
import pickle
import re
from collections.abc import Sequence
from typing import Any

import lit.Test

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
_STARTED = re.compile(rb"\[ RUN      \] (\S+)\n")

#: GoogleTest's own account of a run, which follows from the cases' results.
_ACCOUNT = re.compile(rb"(?m)^(\[.{10}\] .*| *\d+ FAILED TESTS?|)\n")


@dataclasses.dataclass(frozen=True)
class BatchResult:
    #: The cases that passed everywhere with the same output, and that output.
    agreeing: dict[str, str]
    #: The cases that failed or crashed on some platform.
    failing: set[str]
    #: For the cache: what each run used.
    inputs: list[dict[str, bool] | None]


def _program_of(call: ProgramCall) -> ProgramCall:
    """What the cases of one batch have in common."""
    own = call.ctest_test
    return ProgramCall(
        call.argv,
        (),
        own and dataclasses.replace(own, name="", command=()),
        call.folder,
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


@dataclasses.dataclass(frozen=True)
class _Output:
    """One run of a batch, taken apart."""

    #: The output of each case that passed. None count if the run is in doubt.
    passed: dict[str, bytes]
    failed: set[str]
    #: What was printed outside the cases, as by `SetUpTestSuite`.
    rest: bytes = b""


def _take_apart(run: TestRun) -> _Output:
    outcome, invocations = run.outcome, run.recording.invocations
    program = os.path.basename(run.test.call.argv[0])
    if not invocations or invocations[0].name != program:
        return _Output({}, set())
    own = invocations[0]
    text = comparison.stream_of(run.recording, "stdout")
    cases = {match[1].decode(): match for match in _CASE.finditer(text)}
    failed = {name for name, match in cases.items() if match[3] == b"FAILED"}
    usual_status = 1 if failed else 0
    if own.status != usual_status:
        # It crashed, or failed outside its cases. The last one to start answers.
        return _Output(
            {}, failed | {name.decode() for name in _STARTED.findall(text)[-1:]}
        )
    # Nothing says which case a file or another tool belongs to.
    is_mixed = len(invocations) > 1 or own.changed
    is_unexplained = outcome.code is lit.Test.FAIL and not failed
    if is_mixed or is_unexplained or own.unseen or outcome.errors or outcome.doubts:
        return _Output({}, failed)
    passed = {name: match[2] for name, match in cases.items() if match[3] == b"OK"}
    return _Output(passed, failed, _ACCOUNT.sub(b"", _CASE.sub(b"", text)))


def _run(runner: TestRunner, tries_stock: bool) -> BatchResult:
    target = runner.on_target(results=True)
    outputs = [_take_apart(target)]
    if runner.config.reference:
        outputs.append(_take_apart(runner.on_reference()))
    failing = {name for output in outputs for name in output.failed}
    if tries_stock and target.recording.repairs:
        with runner.experimenting(target):
            outputs.append(_take_apart(runner.without_repairs(target)))
    agreeing = {
        name: text.decode(errors="replace")
        for name, text in outputs[0].passed.items()
        if all(output.passed.get(name) == text for output in outputs)
    }
    if len({output.rest for output in outputs}) > 1:
        agreeing = {}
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
