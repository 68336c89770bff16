"""Finds the tests of a Bazel workspace's build, each set up as `bazel test` would.

Bazel would start lit once for each target. Here one lit loads each target's config in
that target's runfiles, folder and environment.
"""

from __future__ import annotations

import collections
import contextlib
import getpass
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..bazel.targets import Listing, TestTarget
from ..errors import UserError
from ..platform.platforms import Platform
from . import config, googletest, lit_patches, records
from .program_tests import ProgramCall, ProgramTest
from .whole_build import program_suite


class BazelTests:
    def __init__(self, platform: Platform, lit_config: Any) -> None:
        assert platform.build_dir
        self._build, self._listing = (
            platform.build_dir,
            Listing.read(platform.build_dir),
        )
        self._lit_config = lit_config
        self._host_programs = frozenset(self._listing.host_programs)
        #: How many tests were left out, for each reason.
        self.left_out = collections.Counter(self._listing.left_out)

    def find(self, path: Path) -> list[Any]:
        """Those at or below `path`. A target //a:b is at a/b in the build folder."""
        tests = []
        for target in self._listing.tests:
            own = self._build / target.path
            if own.is_relative_to(path) or path.is_relative_to(own):
                try:
                    tests += self._tests_of(target, own)
                except SystemExit:
                    raise UserError(
                        f"cannot load {target.label}, as shown above; mend it, or "
                        f"leave it out of the build with --target=-{target.label}"
                    ) from None
        return [test for test in tests if records.path_of(test).is_relative_to(path)]

    def _tests_of(self, target: TestTarget, path: Path) -> list[Any]:
        root, variables = self._build / target.runfiles, self._variables(target)
        params = {**self._lit_config.params, records.BAZEL_PARAM: True}
        with (
            _inside(root / target.workspace, variables),
            lit_patches.replaced(self._lit_config, "params", params),
        ):
            tests = self._lit_tests(target, root) if target.is_lit else None
            is_lit = tests is not None
            if tests is None:
                tests = self._program_tests(target, variables)
        for test in tests:
            test.config.environment["HOME"] = variables["TEST_TMPDIR"]
            record = records.of_test(test)
            below = test.path_in_suite if is_lit else test.call.cases
            is_whole = is_lit and len(tests) == 1
            record.path = path if is_whole else path.joinpath(*below)
            record.label = target.label
            records.of_config(test.config).host_programs = self._host_programs
        if not tests:
            self.left_out["targets whose filter matches no test"] += 1
        return tests

    def _variables(self, target: TestTarget) -> dict[str, str]:
        root, temporary = self._build / target.runfiles, records.bazel_temporary()
        temporary.mkdir(exist_ok=True)
        own = {
            k: os.environ.get(k) if v is None else v
            for k, v in target.environment.items()
        }
        return {
            **dict.fromkeys(
                ("RUNFILES_DIR", "TEST_SRCDIR", "PYTHON_RUNFILES"), str(root)
            ),
            **dict.fromkeys(
                ("TEST_TMPDIR", "TEST_UNDECLARED_OUTPUTS_DIR"), str(temporary)
            ),
            "BAZEL_TEST": "1",
            "TEST_BINARY": target.argv[0],
            "TEST_TARGET": target.label,
            "TEST_WORKSPACE": target.workspace,
            "TZ": "UTC",
            "USER": getpass.getuser(),
            **{name: value for name, value in own.items() if value is not None},
        }

    def _lit_tests(self, target: TestTarget, root: Path) -> list[Any] | None:
        """None if lit would fail for want of any."""
        options = lit_patches.read_options(target.argv[1:])
        repositories = sorted(filter(Path.is_dir, root.iterdir()))
        folders = [root, *(root / each for each in target.imports), *repositories]
        before = set(sys.modules)
        with (
            lit_patches.replaced(
                sys, "path", [*sys.path, *(os.path.normpath(f) for f in folders)]
            ),
            lit_patches.configured_by(options, self._lit_config),
        ):
            tests = config.test_finder(self._lit_config)(options.test_paths)
        # A module such as Bazel's `runfiles` remembers the tree that it came from.
        # lit's workers need those of test formats, to unpickle a test.
        formats = (getattr(test.config.test_format, "inner", None) for test in tests)
        needed = {type(each).__module__.partition(".")[0] for each in formats}
        for name in sys.modules.keys() - before:
            places = getattr(sys.modules[name], "__path__", None) or [
                getattr(sys.modules[name], "__file__", None) or ""
            ]
            is_own = any(place.startswith(f"{root}/") for place in list(places))
            if is_own and name.partition(".")[0] not in needed:
                del sys.modules[name]
        selected = lit_patches.selected_by(options, tests)
        return selected if selected or (tests and options.allow_empty_runs) else None

    def _program_tests(
        self, target: TestTarget, variables: dict[str, str]
    ) -> list[Any]:
        root = self._build / target.runfiles
        suite = program_suite("Bazel", self._build, root, self._lit_config)
        suite.config.environment.update(variables)
        folder = root / target.workspace
        argv = (os.path.realpath(folder / target.argv[0]), *target.argv[1:])
        problem = "lit finds no test in this target" if target.is_lit else ""
        calls = [ProgramCall(argv, folder=str(folder), problem=problem)]
        if googletest.is_program(Path(argv[0])):
            calls = googletest.split_into_cases(
                calls[0], suite.config, self._lit_config
            )
        name = str(target.path)
        return [ProgramTest(suite, [name, *c.cases], suite.config, c) for c in calls]


def tell_apart(tests: list[Any]) -> None:
    """Where two targets have a test of one name, their labels name their suites."""
    names = collections.Counter(test.getFullName() for test in tests)
    for test in [test for test in tests if names[test.getFullName()] > 1]:
        test.suite.config.name = records.of_test(test).label or test.suite.config.name


@contextlib.contextmanager
def _inside(folder: Path, variables: dict[str, str]) -> Iterator[None]:
    """Gives this process a test's folder and variables."""
    usual_folder, usual = os.getcwd(), dict(os.environ)
    os.chdir(folder)
    os.environ.update(variables)
    try:
        yield
    finally:
        os.chdir(usual_folder)
        for name in os.environ.keys() - usual.keys():
            del os.environ[name]
        os.environ.update(usual)
