"""Tests that are programs and not files: GoogleTest's cases, and CTest's and Bazel's.

Each becomes a lit test with one command, and is then treated like any other.
"""

from __future__ import annotations

import dataclasses
import os
import re
import shlex
from collections.abc import Sequence
from typing import Any

import lit.formats
import lit.Test

from ..execution import sandbox
from . import ctest, lit_patches, records

_DISABLED = re.compile(r"(^|[./])DISABLED_")


@dataclasses.dataclass(frozen=True)
class ProgramCall:
    argv: tuple[str, ...]
    #: The GoogleTest cases to run. Empty for any other program.
    cases: tuple[str, ...] = ()
    #: Its properties and fixtures, if it is one of CTest's.
    ctest_test: ctest.CTestTest | None = None
    #: Where it runs, if not in the program's own folder or where CTest chooses.
    folder: str = ""
    #: Why it fails before it starts.
    problem: str = ""

    @property
    def words(self) -> tuple[str, ...]:
        if not self.cases:
            return self.argv
        steady = "--gtest_color=no", "--gtest_print_time=0"
        return *self.argv, f"--gtest_filter={':'.join(self.cases)}", *steady


class ProgramTest(lit.Test.Test):  # type: ignore[misc]
    def __init__(
        self, suite: Any, path: Sequence[str], config: Any, call: ProgramCall
    ) -> None:
        parts = tuple(part for each in path for part in each.split("/") if part)
        super().__init__(suite, parts, config, file_path=call.argv[0])
        self.call = call
        #: The cases, this one among them, that are first tried in one process.
        self.batch: tuple[str, ...] = ()

    def getExecPath(self) -> str:
        """lit runs a test in the folder of this path."""
        if self.call.folder:
            return os.path.join(self.call.folder, "test")
        if self.call.ctest_test:
            return os.path.join(self.suite.exec_root, "test")
        return f"{self.call.argv[0]}.case"

    def getUsedFeatures(self) -> set[str]:
        return set()


class ProgramFormat(lit.formats.TestFormat):  # type: ignore[misc]
    """Runs a `ProgramTest` in lit's shell."""

    def execute(self, test: ProgramTest, lit_config: Any) -> Any:
        call = test.call
        if call.problem:
            return lit.Test.Result(lit.Test.UNRESOLVED, call.problem)
        runs_disabled = "--gtest_also_run_disabled_tests" in call.argv
        if call.cases and all(map(_DISABLED.search, call.cases)) and not runs_disabled:
            return lit.Test.Result(lit.Test.UNSUPPORTED, "The case is disabled")
        if test.config.unsupported:
            return lit.Test.Result(lit.Test.UNSUPPORTED, "Test is unsupported")
        if lit_config.noExecute:
            return lit.Test.Result(lit.Test.PASS)
        if call.ctest_test:
            folder = sandbox.current().now / "ctest"
            respell = records.of_config(test.config).with_build_link
            with ctest.prepared(
                call.ctest_test, call.words, folder, respell
            ) as command:
                result = lit_patches.run_script(test, lit_config, [shlex.join(command)])
            result.code = ctest.code_of(call.ctest_test, result.code, result.output)
        else:
            script = [f"{shlex.join(call.words)} 2>&1"]
            result = lit_patches.run_script(test, lit_config, script)
        if len(call.cases) == 1 and result.code is lit.Test.PASS:
            if f"[  SKIPPED ] {call.cases[0]}" in result.output:
                result.code = lit.Test.UNSUPPORTED
            elif f"[ RUN      ] {call.cases[0]}" not in result.output:
                result.code = lit.Test.UNRESOLVED
                result.output = f"The program did not run the case.\n{result.output}"
        return result
