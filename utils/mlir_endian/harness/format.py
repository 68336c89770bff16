"""The test format that we put around a suite's own. lit calls it for each test."""

from __future__ import annotations

import copy
import dataclasses
import shlex
from typing import Any, Optional

import lit.Test

from .. import comparison
from ..cache.entries import Cache, CacheEntry
from ..execution import sandbox
from ..execution.sandbox import Request
from . import batches, evaluation, known, records
from .evaluation import Backtracer, Evaluation, TestRunner
from .program_tests import ProgramTest
from .verdict import HOST_ONLY, REPAIRED

_CACHED_CODES = {
    code.name: code for code in (lit.Test.PASS, lit.Test.XFAIL, HOST_ONLY, REPAIRED)
}

#: For the cache: the paths that each of a test's runs used.
_Inputs = list[Optional[dict[str, bool]]]


@dataclasses.dataclass(frozen=True)
class Extras:
    """What `mlir-endian lit` adds to a run, and plain lit does without."""

    backtracer: Backtracer | None = None
    #: Whether to find out which tests need the repairs, for the summary.
    tries_stock: bool = False
    #: The run's own outputs, such as its reports, which may lie among the tests.
    outputs: frozenset[str] = frozenset()


@dataclasses.dataclass
class EndianFormat:
    inner: Any
    known_differences: tuple[known.KnownDifference, ...]
    cache: Cache | None
    #: The words before a test's path in the command that explains its difference.
    diff_command: tuple[str, ...]
    extras: Extras

    def __getattr__(self, name: str) -> Any:
        """The inner format finds the tests, and answers what a config asks."""
        if name.startswith("__") or name == "inner":
            raise AttributeError(name)
        return getattr(self.inner, name)

    def execute(self, test: Any, lit_config: Any) -> Any:
        if lit_config.noExecute:
            return self.inner.execute(test, lit_config)
        try:
            return self._execute(test, lit_config)
        except OSError as error:
            # Such as a full disk, which is no fault of the test's.
            return lit.Test.Result(
                lit.Test.UNRESOLVED, f"mlir-endian: error: {error}\n"
            )
        finally:
            sandbox.current().clear()

    def runner_for(
        self, test: Any, lit_config: Any, for_diff: bool = False
    ) -> TestRunner:
        config = records.of_config(test.config)
        options = config.options
        needs_results = options.digests or options.list_repaired or self.cache
        # Runfiles are links to the sources, which Bazel's sandbox would protect.
        overlay = for_diff or config.is_bazels
        request = Request(
            results=bool(config.reference or needs_results or overlay),
            reads=bool(self.cache) or for_diff,
            stdin=for_diff,
            overlay=overlay,
        )
        return TestRunner(self.inner, copy.copy(test), lit_config, request)

    def _execute(self, test: Any, lit_config: Any) -> Any:
        entry = self._cache_entry(test, lit_config)
        if entry and (stored := entry.load()):
            return _from_cache(stored)
        if getattr(lit_config, "update_tests", False):
            if updated := _update(self.runner_for(test, lit_config)):
                return updated
            lit_config = copy.copy(lit_config)
            lit_config.update_tests = False

        if isinstance(test, ProgramTest) and test.batch:
            result, inputs = self._execute_case(test, lit_config)
        else:
            result, inputs = self._execute_alone(test, lit_config)
        is_cacheable = result.code.name in _CACHED_CODES and not result.metrics
        if entry and is_cacheable:
            entry.store(_for_cache(result), inputs)
        return result

    def _execute_alone(self, test: Any, lit_config: Any) -> tuple[Any, _Inputs]:
        runner = self.runner_for(test, lit_config)
        found = evaluation.evaluate(runner, known.find(self.known_differences, test))
        result = self._to_result(test, runner, found)
        if self.extras.tries_stock:
            needs_repairs = evaluation.needs_repairs(runner, found)
            records.of_result(result).needs_repairs = needs_repairs
        if runner.config.options.digests:
            digests = comparison.digest(found.target.recording)
            result.addMetric("outputs", lit.Test.JSONMetricValue(digests))
        return result, [run.inputs for run in runner.runs]

    def _execute_case(self, test: ProgramTest, lit_config: Any) -> tuple[Any, _Inputs]:
        """A GoogleTest case runs alone only if its batch leaves a question."""
        (case,) = test.call.cases
        whole = batches.as_one_test(test)
        runner = self.runner_for(whole, lit_config)
        batch = batches.result_of(runner, self.extras.tries_stock)
        if case in batch.agreeing:
            result = lit.Test.Result(lit.Test.PASS, batch.agreeing[case])
            record = records.of_result(result)
            record.ran_tools, record.compared = True, bool(runner.config.reference)
            return result, batch.inputs
        result, inputs = self._execute_alone(test, lit_config)
        if case in batch.failing and result.code is lit.Test.PASS:
            result, inputs = self._execute_alone(whole, lit_config)
            result.output = f"It passes alone, but not among others.\n{result.output}"
        return result, inputs

    def _to_result(self, test: Any, runner: TestRunner, found: Evaluation) -> Any:
        """Keeps what else the suite's format put in its result, such as metrics."""
        verdict, target = found.verdict, found.target
        result = target.result
        result.code, result.output = verdict.code, verdict.output
        # lit's reports say which feature a test lacks.
        test.requires = target.test.requires
        if verdict.code.isFailure and (backtracer := self.extras.backtracer):
            result.output += evaluation.backtrace(runner, found, backtracer)
        record = records.of_result(result)
        record.ran_tools = target.outcome.ran_tools
        record.host_python = target.ran_host_python
        record.blob_orders = found.blob_orders
        record.reason, record.compared = verdict.reason, verdict.compared
        record.may_be_known = verdict.may_be_known
        if verdict.differs:
            record.advice = shlex.join([*self.diff_command, str(records.path_of(test))])
            result.output += f"To see why:\n  {record.advice}\n"
        return result

    def _cache_entry(self, test: Any, lit_config: Any) -> CacheEntry | None:
        if not self.cache:
            return None
        sources = None if isinstance(test, ProgramTest) else records.suite_folder(test)
        on_reference = records.of_test(test).on_reference
        return self.cache.entry(test, on_reference, lit_config, sources)


def _update(runner: TestRunner) -> Any:
    """For --update-tests: lit's result, if it updated the test from a run.

    Only a little-endian run may write the expected output.
    """
    reference, target = runner.config.reference, runner.config.target
    has_reference = reference and reference.platform.byte_order == "little"
    if has_reference and runner.test_on_reference:
        result = runner.on_reference().result
    elif target.platform.byte_order == "little":
        result = runner.on_target().result
    else:
        return None
    return result if any(result.test_updater_outputs or ()) else None


def _for_cache(result: Any) -> dict[str, Any]:
    record = vars(records.of_result(result))
    return {"code": result.code.name, "output": result.output, "record": record}


def _from_cache(stored: dict[str, Any]) -> Any:
    result = lit.Test.Result(_CACHED_CODES[stored["code"]], stored["output"])
    vars(records.of_result(result)).update(stored["record"], cached=True)
    return result
