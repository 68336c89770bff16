"""Wraps a suite's test format, and gives each test its verdict."""

from __future__ import annotations

import copy
import dataclasses
import shlex
from pathlib import Path
from typing import Any

import lit.Test

from .. import comparison
from ..cache.entries import Cache
from ..comparison import Difference
from ..execution.bench import Request, own_bench
from ..execution.records import Recording
from . import crashes, known
from .trial import PlatformPaths, Runner, Trial, as_little_endian
from .verdicts import DIVERGED, HOST_ONLY, KNOWN, REPAIRED, UNSTABLE, facts_of

_RAN = (lit.Test.PASS, lit.Test.FLAKYPASS, lit.Test.FAIL, lit.Test.TIMEOUT)


def _restate(result: Any, code: Any, preface: str = "") -> None:
    result.code, result.output = code, preface + result.output


def _as_errors(messages: list[str]) -> str:
    return "".join(f"mlir-endian: error: {message}\n" for message in messages)


@dataclasses.dataclass
class EndianFormat:
    inner: Any
    under_test: PlatformPaths
    reference: PlatformPaths | None
    stock: bool
    digests: bool
    known_differences: tuple[known.Entry, ...] = ()
    cache: Cache | None = None
    #: The words before a test's path in the command that explains its difference.
    diff_command: tuple[str, ...] = ("mlir-endian", "diff")
    list_repaired: bool = False

    def __getattr__(self, name: str) -> Any:
        """The inner format finds the tests, and answers what a config asks."""
        if name.startswith("__") or name == "inner":
            raise AttributeError(name)
        return getattr(self.inner, name)

    def execute(self, test: Any, lit_config: Any) -> Any:
        if lit_config.noExecute:
            return self.inner.execute(test, lit_config)
        entry = self.cache and self.cache.entry(test, lit_config)
        if entry and (result := entry.load()):
            return result
        try:
            if getattr(lit_config, "update_tests", False):
                if result := self._update(test, lit_config):
                    return result
                lit_config = copy.copy(lit_config)
                lit_config.update_tests = False
            hearing = Hearing(self, test, lit_config)
            if self.digests:
                digests = comparison.digest(hearing.ours.recording)
                hearing.result.addMetric("outputs", lit.Test.JSONMetricValue(digests))
            elif entry:
                entry.store(test, hearing.result, hearing.trials)
            return hearing.result
        finally:
            own_bench(self.under_test.launchers).clear()

    def _update(self, test: Any, lit_config: Any) -> Any:
        """lit's result, if it has updated the test from a little-endian run."""
        for side in filter(None, (self.reference, self.under_test)):
            own = _on(side, self, test)
            if side.platform.byte_order == "little" and own.config:
                runner = Runner(
                    self.inner, self.under_test, Request(results=bool(self.reference))
                )
                result = runner.run(own, lit_config, side).result
                return result if any(result.test_updater_outputs or ()) else None
        return None


def _on(side: PlatformPaths, options: EndianFormat, test: Any) -> Any:
    """A copy of `test`, with the config that it has on `side`, if any."""
    own = copy.copy(test)
    if side is options.reference and hasattr(test, "endian_twin"):
        own.suite, own.config = test.endian_twin
    elif side is options.reference and "endian_asks_processor" in vars(test.config):
        own.config = None  # Plain lit has loaded it for the platform alone.
    return own


class Hearing:
    """The trials of one test, and the verdict that follows from them."""

    def __init__(
        self,
        options: EndianFormat,
        test: Any,
        lit_config: Any,
        keeps_stdin: bool = False,
    ) -> None:
        self._options, self._test, self._lit_config = options, test, lit_config
        self._unmarked = copy.copy(test)
        request = Request(
            results=any(
                (
                    options.reference,
                    options.digests,
                    options.cache,
                    options.list_repaired,
                )
            ),
            reads=bool(options.cache),
            stdin=keeps_stdin,
        )
        self._runner = Runner(options.inner, options.under_test, request)
        self.trials: list[Trial] = []
        self.differences: list[Difference] = []
        self.ours = self._run(options.under_test)
        self.result = self.ours.result
        self.facts = facts_of(self.result)
        self._decide()
        if not keeps_stdin and self.result.code.isFailure:
            self.result.output = self._with_backtrace(self.result.output)

    def _with_backtrace(self, output: str) -> str:
        def repeat(request: Request) -> Trial:
            runner = dataclasses.replace(self._runner, request=request)
            return runner.run(self._unmarked, self._lit_config, runner.home)

        log, title, advice = output.partition("To see why:\n")
        return log + crashes.report(self.ours, repeat) + title + advice

    def _run(self, side: PlatformPaths) -> Trial:
        test = _on(side, self._options, self._unmarked)
        self.trials.append(self._runner.run(test, self._lit_config, side))
        return self.trials[-1]

    def _decide(self) -> None:
        test, ours, result = self._test, self.ours, self.result
        # lit turns a pass or a failure into XPASS or XFAIL, by the marks on `test`.
        test.xfails, test.requires = ours.test.xfails, ours.test.requires
        test.unsupported = ours.test.unsupported
        if result.code not in _RAN:
            return
        self.facts.ran_tools = ours.ran_tools
        self.facts.host_python = ours.ran_host_python
        if ours.complaints and ours.passed:
            result.code = lit.Test.FAIL
        _restate(result, result.code, _as_errors(ours.complaints + ours.lacks))

        platform = self._options.under_test.platform
        is_skipped = test.getMissingRequiredFeatures() or test.getUnsupportedFeatures()
        is_expected_to_fail = test.isExpectedToFail()
        may_be_repaired = platform.byte_order == "big" and not self._options.stock
        if may_be_repaired and is_expected_to_fail:
            may_be_repaired = not as_little_endian(test, platform).isExpectedToFail()
        if not ours.passed and (is_skipped or is_expected_to_fail):
            result.code = lit.Test.UNSUPPORTED if is_skipped else result.code
        elif is_expected_to_fail and not may_be_repaired:
            pass
        elif ours.passed and not ours.ran_tools:
            result.code = HOST_ONLY
            self.facts.reason = f"it ran no tool of '{platform.name}'"
        else:
            is_marked = is_skipped or is_expected_to_fail
            result.code = REPAIRED if is_marked and may_be_repaired else result.code
            if self._options.reference:
                self._compare(self._options.reference)
            if ours.passed:
                self._doubt(ours.doubts)
            if ours.passed and may_be_repaired and self._options.list_repaired:
                self.facts.needs_repairs = self._needs_repairs()
            if is_marked and result.code.isFailure:
                # The mark still holds, and means what it does without --compare.
                result.code = lit.Test.UNSUPPORTED if is_skipped else lit.Test.FAIL

    def _compare(self, reference: PlatformPaths) -> None:
        ours, result = self.ours, self.result
        names = (reference.platform.name, self._options.under_test.platform.name)
        if _on(reference, self._options, self._test).config is None:
            self._leave_uncompared(f"its lit config leaves it out on '{names[0]}'")
            return
        theirs = self._run(reference)
        if theirs.result.code not in _RAN:
            self._leave_uncompared(f"it does not run on '{names[0]}'")
            return
        if not theirs.passed and theirs.test.isExpectedToFail():
            self._leave_uncompared(f"it is expected to fail on '{names[0]}'")
            return
        wants = theirs.complaints + theirs.lacks
        if wants and ours.passed:
            hint = "give --reference a platform that has it"
            result.code, result.output = lit.Test.UNRESOLVED, f"{wants[0]}; {hint}\n"
            return
        there = "passes on {}" if theirs.passed and not wants else "fails on {} too"
        there = f"The test {there.format(names[0])}.\n"
        if (
            ours.complaints
            or ours.lacks
            or wants
            or not (ours.passed or ours.ran_tools)
        ):
            _restate(result, result.code, there)
            return

        self.facts.compared = True
        both_pass = ours.passed and theirs.passed
        judgement = comparison.Judgement([], [], [])
        if lit.Test.TIMEOUT not in (result.code, theirs.result.code):
            judgement = comparison.compare(
                comparison.Comparison(theirs.recording, is_cut_short=not both_pass),
                ours.recording,
                lambda: self._run(reference).recording,
                self._retry if both_pass else None,
            )
        self.differences = judgement.differences
        report = "".join(each.describe(names) for each in self.differences)
        entry = known.find(self._options.known_differences, self._test)
        if result.code is lit.Test.TIMEOUT and not (entry and theirs.passed):
            _restate(result, result.code, there)
        elif not ours.passed and not theirs.passed:
            # No verdict of its own: once a pipeline's last command has failed, lit
            # drains the pipes, and the tools get what is left.
            _restate(result, result.code, there + report)
        elif not both_pass:
            passes, fails = names[ours.passed], names[theirs.passed]
            report += f"The test passes on {passes}, but not on {fails}:\n"
            report += theirs.result.output if ours.passed else result.output
            self._diverge(report, f"fails on {fails}", entry, theirs.passed)
        elif self.differences:
            first = self.differences[0]
            what = "a file" if "'" in first.stream else first.stream
            self._diverge(
                report, f"differs in {what} of {first.reference.run.name}", entry, True
            )
        else:
            self._doubt(judgement.doubts + theirs.doubts + ours.doubts)

    def _needs_repairs(self) -> bool:
        """Whether the same tools fail the test, or give other results, as they came."""
        side, runner = self._options.under_test, self._runner
        request = dataclasses.replace(runner.request, stock=True)
        runner = dataclasses.replace(runner, request=request)
        self.trials.append(stock := runner.run(self._unmarked, self._lit_config, side))
        if not stock.passed:
            return True
        repaired = comparison.Comparison(self.ours.recording)
        judgement = comparison.compare(
            repaired, stock.recording, lambda: self._run(side).recording
        )
        return bool(judgement.differences)

    def _retry(self) -> Recording | None:
        again = self._run(self._options.under_test)
        return again.recording if again.passed else None

    def _leave_uncompared(self, reason: str) -> None:
        self.facts.reason = f"not compared: {reason}"
        _restate(self.result, self.result.code, f"Not compared: {reason}.\n")

    def _diverge(
        self, report: str, reason: str, entry: known.Entry | None, may_be_known: bool
    ) -> None:
        test, run_folder = self._test, self._options.under_test.root.parent
        is_built = run_folder not in Path(test.getExecPath()).parents
        path = test.getExecPath() if is_built else test.getSourcePath()
        command = shlex.join([*self._options.diff_command, path])
        self.result.output = f"{report}To see why:\n  {command}\n"
        self.facts.advice, self.facts.reason = command, reason
        self.facts.may_be_known = may_be_known
        self.result.code = DIVERGED
        if entry and may_be_known:
            self.facts.reason = entry.reason
            _restate(self.result, KNOWN, f"Known ({entry.place}): {entry.reason}\n")
        elif entry:
            note = f"{entry.place} does not excuse a failure on the reference.\n"
            _restate(self.result, lit.Test.FAIL, note)

    def _doubt(self, doubts: list[str]) -> None:
        """A pass stands only if all that the tools did was seen, and was steady."""
        if doubts := list(dict.fromkeys(doubts)):
            self.facts.reason = "; ".join(doubts)
            _restate(self.result, UNSTABLE, "".join(f"{each}\n" for each in doubts))
