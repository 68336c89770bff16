"""Every place where we reach into lit because it has no hook. Holds for 19 to 23."""

from __future__ import annotations

import contextlib
import copy
import functools
import inspect
import io
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import lit.cl_arguments
import lit.discovery
import lit.display
import lit.formats
import lit.LitConfig
import lit.main
import lit.reports
import lit.Test
import lit.TestRunner
import lit.util
from lit.TestingConfig import TestingConfig

find_config = lit.discovery.dirContainsTestSuite

_parse_args = lit.cl_arguments.parse_args
_load_config = TestingConfig.load_from_path


@functools.cache
def apply() -> None:
    """The patches that every run needs, under plain lit too."""
    # Debian patches its lit to let unexpected passes through.
    lit.Test.XPASS.isFailure = True
    # From Python 3.14, lit's workers would start afresh, and lack all our patches.
    if os.name == "posix":
        multiprocessing.set_start_method("fork", force=True)
    _allow_external_shell()
    _allow_timeouts()


def _allow_external_shell() -> None:
    """The platform chooses lit's version, and 23 refuses what older suites ask for."""
    create = lit.formats.ShTest.__init__
    if "force_execute_external" in inspect.signature(create).parameters:
        lit.formats.ShTest.__init__ = functools.partialmethod(
            create, force_execute_external=True
        )


def _kill_with_descendants(pid: int) -> None:
    parents = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError, IndexError):
            # The name comes in brackets, and may itself hold any character.
            fields = (folder / "stat").read_bytes().rpartition(b")")[2].split()
            parents[int(folder.name)] = int(fields[1])
    doomed = [pid]
    for process in doomed:
        doomed += [child for child, parent in parents.items() if parent == process]
        with contextlib.suppress(ProcessLookupError):
            os.kill(process, signal.SIGKILL)


def _allow_timeouts() -> None:
    """lit needs psutil for --timeout, where Linux's /proc is enough."""
    execute = lit.TestRunner.executeShCmd

    def execute_and_cancel(*arguments: Any, **options: Any) -> Any:
        """If a command is not found, lit leaves its timer, and waits for it to end."""
        try:
            return execute(*arguments, **options)
        finally:
            for thread in threading.enumerate():
                if isinstance(thread, threading.Timer):
                    thread.cancel()

    lit.TestRunner.executeShCmd = execute_and_cancel
    is_supported = lit.util.killProcessAndChildrenIsSupported()[0]
    if not is_supported and Path("/proc/self/stat").exists():
        lit.util.killProcessAndChildrenIsSupported = lambda: (True, "")
        lit.util.killProcessAndChildren = _kill_with_descendants


def finder(lit_config: Any) -> Callable[[str], list[Any]]:
    """A function that gives the tests at a path, and loads each config only once."""
    caches: tuple[dict[Any, Any], ...] = ({}, {})

    def find(path: str) -> list[Any]:
        tests = list(lit.discovery.getTests(path, lit_config, *caches)[1])
        if lit_config.numErrors:
            raise SystemExit(f"{lit_config.numErrors} errors in lit's configs")
        return tests

    return find


def forget_test_times(tests: list[Any]) -> None:
    """Each test has read its own, and would carry all its suite's to a worker."""
    for test in tests:
        test.suite.test_times = None


def replace_discovery(config_finder: Any, test_finder: Any) -> None:
    """lit's `config_map` redirects a config, but cannot supply a missing one."""
    lit.discovery.dirContainsTestSuite = config_finder
    lit.discovery.find_tests_for_inputs = test_finder


@contextlib.contextmanager
def _either_time_limit(config: Any, lit_config: Any) -> Iterator[None]:
    """lit 23 moved a suite's limit from `lit_config` to `config`.

    The platform chooses lit's version, so a config may set it in either place.
    """
    owner, name = lit.LitConfig.LitConfig, "maxIndividualTestTime"
    usual = getattr(owner, name)
    if name in inspect.signature(TestingConfig).parameters:
        moved = property(
            lambda own: usual.fget(own) or getattr(config, name),
            lambda _, value: setattr(config, name, value),
        )
        with replaced(owner, name, moved):
            yield
    else:
        given = vars(config).setdefault(name, getattr(lit_config, name))
        yield
        if getattr(config, name) != given:
            setattr(lit_config, name, getattr(config, name))


def around_configs(
    enter: Callable[[Any, Any], contextlib.AbstractContextManager[None]],
) -> None:
    """Loads each config from now on within `enter(config, lit_config)`."""

    def load(config: Any, path: str, lit_config: Any) -> None:
        with enter(config, lit_config), _either_time_limit(config, lit_config):
            _load_config(config, path, lit_config)

    TestingConfig.load_from_path = load


@contextlib.contextmanager
def replaced(owner: Any, name: str, value: Any) -> Iterator[None]:
    original = getattr(owner, name)
    is_own = name in vars(owner)
    setattr(owner, name, value)
    try:
        yield
    finally:
        if is_own:
            setattr(owner, name, original)
        else:
            # lit pickles its objects, and so would have to pickle a bound method.
            delattr(owner, name)


@contextlib.contextmanager
def before_attempts(start: Callable[[list[str]], list[str]]) -> Iterator[None]:
    """`start` gets a test's commands before each attempt, and returns those to run.

    An attempt that reaches its time limit fails.
    """

    def attempt(execute: Any, *arguments: Any, **options: Any) -> Any:
        result = execute(*arguments[:3], start(arguments[3]), *arguments[4:], **options)
        if not isinstance(result, tuple):
            return result
        out, err, status, timeout, *more = result
        # lit would pass a script that ends well once the timeout has killed a child.
        if timeout and status == 0:
            status = -signal.SIGKILL
        return out, err, status, timeout, *more

    with contextlib.ExitStack() as stack:
        for name in ("executeScript", "executeScriptInternal"):
            wrapper = functools.partial(attempt, getattr(lit.TestRunner, name))
            stack.enter_context(replaced(lit.TestRunner, name, wrapper))
        yield


def set_exec_path(test: Any, path: str) -> None:
    """lit takes a test's working folder and its `%t` from this one path."""
    test.getExecPath = lambda: path


_REASONS_TO_SKIP = ("getMissingRequiredFeatures", "getUnsupportedFeatures")


def skip_only_if_both_would(test: Any, other: Any) -> None:
    """`other` is a copy with other features. It shares the markers that lit reads."""

    def common(first: Any, second: Any) -> Any:
        return lambda: [marker for marker in first() if marker in second()]

    for name in _REASONS_TO_SKIP:
        setattr(test, name, common(getattr(test, name), getattr(other, name)))


def would_be_skipped(test: Any) -> bool:
    """Whether lit would skip `test`, but for `skip_only_if_both_would`."""
    return any(getattr(type(test), name)(test) for name in _REASONS_TO_SKIP)


def with_time_limit(test: Any, lit_config: Any, seconds: int) -> tuple[Any, Any]:
    """Copies that have this limit, unless they have one. lit 23 asks the config."""
    test, lit_config = copy.copy(test), copy.copy(lit_config)
    test.config = copy.copy(test.config)
    if lit.util.killProcessAndChildrenIsSupported()[0]:
        limit = lit_config.maxIndividualTestTime or seconds
        lit_config._maxIndividualTestTime = limit
        own = vars(test.config).get("maxIndividualTestTime")
        test.config.maxIndividualTestTime = own or limit
    return test, lit_config


def run_script(test: Any, lit_config: Any, commands: list[str]) -> Any:
    """Runs commands in lit's shell, as it does a test's RUN lines."""
    stem = lit.TestRunner.getTempPaths(test)[1]
    return lit.TestRunner._runShTest(test, lit_config, False, commands, stem)


def googletest_programs(finder: Any, *arguments: Any) -> list[str]:
    """The programs that lit's GoogleTest format finds in a folder. None is started."""
    with (
        replaced(finder, "get_num_tests", lambda *_: 1),
        replaced(finder, "seen_executables", set()),
    ):
        shards = finder.getTestsInDirectory(*arguments)
        return list(dict.fromkeys(os.path.normpath(s.getFilePath()) for s in shards))


def before_running(prepare: Callable[[list[Any], int], None]) -> None:
    """`prepare` gets the tests that lit has selected, and its number of workers."""
    run_tests = lit.main.run_tests

    def prepare_and_run(tests: list[Any], config: Any, options: Any, *more: Any) -> Any:
        prepare(tests, options.workers)
        return run_tests(tests, config, options, *more)

    lit.main.run_tests = prepare_and_run


def first_test(params: dict[str, Any]) -> tuple[Any, Any]:
    """Lets lit go as far as running its tests. Returns the first, and `lit_config`."""
    found = []

    def stop(tests: list[Any], lit_config: Any, *_: object) -> None:
        found.append((tests[0], lit_config))
        raise SystemExit

    try:
        with replaced(lit.main, "run_tests", stop):
            lit.main.main(params)
    except SystemExit:
        if not found:
            raise
    return found[0]


def parse_options(arguments: list[str]) -> Any:
    """lit's own reading of its command line, with which it then runs."""
    sys.argv = ["mlir-endian lit", *arguments]
    options = _parse_args()
    options.reports = list(options.reports)
    lit.cl_arguments.parse_args = lambda: options
    return options


def read_options(arguments: Sequence[str]) -> Any:
    """lit's reading of the command line of another lit, which is never started."""
    with replaced(sys, "argv", ["lit", *arguments]):
        return _parse_args()


@contextlib.contextmanager
def configured_by(options: Any, lit_config: Any) -> Iterator[None]:
    """Within the block, configs are found and loaded as by that other lit."""
    own = lit.main.create_params({}, options.user_params)
    settings = {
        "params": own | lit_config.params,
        "path": [*map(os.path.abspath, options.path), *lit_config.path],
    }
    for kind in ("", "site_", "local_") if options.configPrefix else ():
        names = getattr(lit_config, f"{kind}config_names")
        ends = (name.removeprefix(lit_config.config_prefix) for name in names)
        settings[f"{kind}config_names"] = [options.configPrefix + end for end in ends]
    with contextlib.ExitStack() as stack:
        for name, value in settings.items():
            stack.enter_context(replaced(lit_config, name, value))
        yield


def selected_by(options: Any, tests: list[Any]) -> list[Any]:
    """Those that the other lit would run, with what it says of expected failures."""
    lit.main.mark_xfail(tests, options)
    names = ((test, test.getFullName()) for test in tests)
    wanted, unwanted = options.filter.search, options.filter_out.search
    return [test for test, name in names if wanted(name) and not unwanted(name)]


def label_results(label: Callable[[Any], str]) -> None:
    """Ends the line that lit prints for each test with `label(test)`."""
    print_result = lit.display.Display.print_result

    def print_labelled(display: Any, test: Any) -> None:
        with contextlib.redirect_stdout(io.StringIO()) as text:
            print_result(display, test)
        print(text.getvalue().replace("\n", f"{label(test)}\n", 1), end="", flush=True)

    def print_either(display: Any, test: Any) -> None:
        # lit writes a failure's output to the real stream, and those have no label.
        if label(test):
            print_labelled(display, test)
        else:
            print_result(display, test)

    lit.display.Display.print_result = print_either


class _EditedReport:
    """One of lit's reports, whose text goes through `edit(text, tests)`."""

    def __init__(self, report: Any, edit: Callable[[str, list[Any]], str]) -> None:
        self._report, self._edit = report, edit

    def write_results(self, tests: list[Any], elapsed: float) -> None:
        report, draft = self._report, copy.copy(self._report)
        draft.use_unique_output_file_name = False
        with tempfile.TemporaryDirectory() as folder:
            draft.output_file = os.path.join(folder, "report")
            draft.write_results(tests, elapsed)
            text = Path(draft.output_file).read_text(encoding="utf-8")
        text = self._edit(text, sorted(tests, key=lit.reports.by_suite_and_test_path))
        if hasattr(report, "_write_results_to_file"):
            # From 20 on, lit may choose the file's name.
            report._write_results_to_file = lambda *given: given[-1].write(text)
            report.write_results(tests, elapsed)
        else:
            Path(report.output_file).write_text(text)


def around_results(
    before: Callable[[list[Any]], None],
    after: Callable[[list[Any]], None],
    edit_json: Callable[[str, list[Any]], str],
    edit_junit: Callable[[str, list[Any]], str],
) -> None:
    """Calls the first two around lit's summary, and the others for its reports."""
    print_results = lit.main.print_results
    # A test's name or output may have what the locale's encoding cannot write.
    lit.reports.open = functools.partial(open, encoding="utf-8", errors="replace")
    edits = {lit.reports.JsonReport: edit_json, lit.reports.XunitReport: edit_junit}

    def print_with_additions(tests: list[Any], elapsed: float, options: Any) -> None:
        before(tests)
        print_results(tests, elapsed, options)
        after(tests)
        options.reports = [
            _EditedReport(report, edits[type(report)])
            if type(report) in edits
            else report
            for report in options.reports
        ]

    lit.main.print_results = print_with_additions
