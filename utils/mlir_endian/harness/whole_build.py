"""Finds the tests of a CMake build: lit's, GoogleTest's and CTest's, once each."""

from __future__ import annotations

import collections
import functools
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import lit.Test
from lit.TestingConfig import TestingConfig

from ..execution import scratch
from ..platform import programs
from ..platform.platforms import Platform
from . import config as configs
from . import ctest, googletest, records
from .program_tests import ProgramCall, ProgramFormat, ProgramTest

#: Folders of CMake's, of lit's, of LLVM's tools for this machine, and of ours.
_NO_TESTS = {"CMakeFiles", "NATIVE", "Output", "mlir-endian"}

#: What a build of LLVM itself has, beside the project's tests.
_LLVMS_OWN = {"test", "unittests", "utils"}

_LIT = re.compile(r"(llvm-|mlir-endian-)?lit(\.py)?")

#: These change as a user moves about, and would only spoil the cache's key.
_SHELLS_OWN = {"_", "OLDPWD", "PWD", "SHLVL"}

#: A GoogleTest program with one of these is not split into its cases. CTest then
#: judges it by other means, or gives it variables that its listing would lack.
_KEEPS_WHOLE = (
    "DISABLED",
    "ENVIRONMENT_MODIFICATION",
    "FAIL_REGULAR_EXPRESSION",
    "PASS_REGULAR_EXPRESSION",
    "WILL_FAIL",
)

#: A case with other values of these is another test.
_SETTINGS = ("ENVIRONMENT", "FIXTURES_REQUIRED", "WORKING_DIRECTORY")


def program_suite(name: str, root: Path, exec_root: Path, lit_config: Any) -> Any:
    """A suite of lit's, for tests that are programs."""
    config = TestingConfig.fromdefaults(lit_config)
    config.name, config.test_format = name, ProgramFormat()
    configs.configure(config, lit_config)
    records.of_config(config).folder = root
    return lit.Test.TestSuite(name, str(root), str(exec_root), config)


class BuildTests:
    def __init__(
        self,
        platform: Platform,
        lit_config: Any,
        find_lit_tests: Callable[[list[str]], list[Any]],
    ) -> None:
        assert platform.build_dir
        self._platform, self._build = platform, platform.build_dir
        self._lit_config, self._find_lit_tests = lit_config, find_lit_tests
        #: How many tests were left out, for each reason.
        self.left_out: collections.Counter[str] = collections.Counter()
        #: The programs that some test runs, by their real paths.
        self._programs: set[str] = set()
        #: The cases that have a test, with the `_SETTINGS` of each.
        self._cases: dict[tuple[str, ...], list[object]] = collections.defaultdict(list)

    def find(self, path: Path) -> list[Any]:
        """Those at or below `path`, which for a case or a CTest test is no file's."""
        if path == self._build:
            return self._all
        return [t for t in self._all if records.path_of(t).is_relative_to(path)]

    @functools.cached_property
    def _all(self) -> list[Any]:
        tests: list[Any] = []
        for folder in self._lit_suites():
            # lit may have found a suite already, below another one.
            if all(records.of_config(test.config).folder != folder for test in tests):
                tests += self._find_lit_tests([str(folder)])
        for test in tests:
            if isinstance(test, ProgramTest):
                self._reach(test.call)
        return [*tests, *self._ctest_tests(tests), *self._other_googletests()]

    def _lit_suites(self) -> Iterator[Path]:
        tool_dirs = self._platform.tool_dirs
        llvm = [tools.parent for tools in tool_dirs if (tools / "llvm-tblgen").exists()]
        for folder, below, files in os.walk(self._build):
            below[:] = sorted(set(below) - _NO_TESTS)
            if not any(name.startswith("lit.site.cfg") for name in files):
                continue
            if any(
                Path(folder).is_relative_to(r / n) for r in llvm for n in _LLVMS_OWN
            ):
                self.left_out["lit suites of LLVM itself"] += 1
            else:
                yield Path(folder)

    def _reach(self, call: ProgramCall) -> bool:
        """Notes that a test makes `call`. False if another runs its case alike."""
        program, listed = os.path.realpath(call.argv[0]), call.ctest_test
        self._programs.add(program)
        flags = (word for word in call.argv[1:] if not word.startswith("--gtest_"))
        earlier = self._cases[(program, *flags, *call.cases)]
        settings = listed and [listed.get(name) for name in _SETTINGS]
        # lit has no such settings, and its test stands for one that has only a folder.
        is_lits = None in earlier and settings and not any(settings[:-1])
        is_new = settings not in earlier and not is_lits
        earlier.append(settings)
        return is_new or not call.cases

    def _ctest_tests(self, lit_tests: list[Any]) -> Iterator[ProgramTest]:
        if not (listed := ctest.list_tests(self._platform)):
            return
        # No such folder exists, so a test's path is never taken for a program's.
        root = self._build / "CTest"
        suite = program_suite(
            "CTest", root, scratch.new_folder("output"), self._lit_config
        )
        # CTest passes on every variable, and lit only a few.
        for name in os.environ.keys() - _SHELLS_OWN:
            suite.config.environment.setdefault(name, os.environ[name])
        lit_folders = {self._build, *(Path(t.suite.source_root) for t in lit_tests)}
        names: collections.Counter[str] = collections.Counter()
        for each in listed:
            # Two folders may each have a test of one name.
            names[each.name] += 1
            count = names[each.name]
            name = each.name if count == 1 else f"{each.name}#{count}"
            if not each.command:
                self.left_out["CTest tests whose program is not built"] += 1
            elif lit_tests and _runs_lit_in(each.command, lit_folders):
                self.left_out["CTest tests that run lit suites or a check target"] += 1
            else:
                yield from self._tests_of(each, name, suite)

    def _tests_of(
        self, listed: ctest.CTestTest, name: str, suite: Any
    ) -> Iterator[ProgramTest]:
        whole = ProgramCall(listed.command, (), listed)
        calls = [whole]
        # A wrapper such as `cmake -E env` may start the program.
        self._programs.update(map(os.path.realpath, listed.command))
        is_googletest = googletest.is_program(Path(listed.command[0]))
        if is_googletest and not any(map(listed.get, _KEEPS_WHOLE)):
            calls = googletest.split_into_cases(whole, suite.config, self._lit_config)
        for call in filter(self._reach, calls):
            is_named = f"--gtest_filter={''.join(call.cases)}" in listed.command
            path = [name] if is_named else [name, *call.cases]
            yield ProgramTest(suite, path, suite.config, call)

    def _other_googletests(self) -> Iterator[ProgramTest]:
        """Programs that neither lit nor CTest knows of."""
        folders = (f for f in self._platform.tool_dirs if f.is_relative_to(self._build))
        files = sorted(file for folder in folders for file in folder.glob("*"))
        suite = None
        for file in files:
            is_own = programs.processor_of(file) == programs.platform_processor(
                self._platform
            )
            if str(file.resolve()) in self._programs or not is_own:
                continue
            if os.access(file, os.X_OK) and googletest.is_program(file):
                suite = suite or program_suite(
                    "GoogleTest", self._build, self._build, self._lit_config
                )
                whole = ProgramCall((str(file),))
                name = str(file.relative_to(self._build))
                for call in googletest.split_into_cases(
                    whole, suite.config, self._lit_config
                ):
                    self._reach(call)
                    yield ProgramTest(suite, [name, *call.cases], suite.config, call)


def _runs_lit_in(command: tuple[str, ...], folders: set[Path]) -> bool:
    """Directly, under Python, or through a `check-*` target."""
    if not any(_LIT.fullmatch(Path(word).name) for word in command[:2]):
        return "--build" in command and any(w.startswith("check") for w in command)
    paths = [Path(word) for word in command[1:] if os.path.isabs(word)]
    suites = [path for path in paths if path.is_dir()]
    return all(any(map(suite.is_relative_to, folders)) for suite in suites)
