"""Runs lit in this process, with every suite that it finds put on a platform."""

from __future__ import annotations

import functools
import inspect
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from pathlib import Path
from typing import Any

import lit.discovery
import lit.formats
import lit.main

from .. import site_config
from ..errors import TROUBLE, UserError, report
from . import scratch, timeouts
from .config import configure

_GRACE_SECONDS = 3

_find_config = lit.discovery.dirContainsTestSuite
_find_tests = lit.discovery.find_tests_for_inputs


def _find_bare_root(path: Path, lit_config: Any) -> Path | None:
    """The root of a suite that has no config. None if `path` is in one that has."""
    folders = [path, *path.parents]
    if any(_find_config(str(folder), lit_config) for folder in folders):
        return None
    if not path.exists():
        raise UserError(f"no test or folder of tests at '{path}'")
    names = lit_config.local_config_names
    with_local = [f for f in folders if any((f / name).is_file() for name in names)]
    return with_local[-1] if with_local else path if path.is_dir() else path.parent


class _Discovery:
    """Stands in for two functions of lit.discovery, which has no hooks."""

    def __init__(self, only_sensitive: bool) -> None:
        self._only_sensitive = only_sensitive
        self._bare_roots: set[Path | None] = set()
        self._generated: dict[Path, Path] = {}

    def find_config(self, path: str, lit_config: Any) -> str | None:
        folder = Path(path).resolve()
        own = _find_config(path, lit_config)
        if not own and folder not in self._bare_roots:
            return None
        if own and site_config.is_generated(Path(own)):
            return str(own)
        if folder not in self._generated:
            self._generated[folder] = scratch.new_folder("suite") / "lit.site.cfg.py"
            text = site_config.render(
                name=folder.name,
                platform=lit_config.params.get("endian_platform", "native"),
                source_root=folder,
                main_config=own and Path(own),
            )
            site_config.write(self._generated[folder], text)
        return str(self._generated[folder])

    def find_tests(self, lit_config: Any, inputs: list[str], *more: Any) -> list[Any]:
        roots = {_find_bare_root(Path(i).resolve(), lit_config) for i in inputs}
        # Folders that are named together form one suite if one holds the other.
        self._bare_roots = {r for r in roots if r and roots.isdisjoint(r.parents)}
        warn = lit_config.warning

        def on_warning(message: str) -> None:
            if not message.endswith(" contained no tests"):
                warn(message)
            elif message.startswith("input "):
                raise UserError(f"no test at {message[6:].rpartition(' contained')[0]}")

        lit_config.warning = on_warning
        tests: list[Any] = _find_tests(lit_config, inputs, *more)
        del lit_config.warning
        for test in tests:
            if not Path(test.getFilePath()).exists():
                raise UserError(f"no test at '{test.getFilePath()}'")
        # A lit.local.cfg may have brought tools or a test format of its own.
        for config in {test.config for test in tests}:
            configure(config, lit_config)
        # GoogleTest programs would run here, and tell nothing about the platform.
        tests = [
            test
            for test in tests
            if not (test.gtest_json_file and test.config.endian_platform.emulator)
        ]
        return self._select(tests) if self._only_sensitive else tests

    def _select(self, tests: list[Any]) -> list[Any]:
        from ..audit import is_sensitive

        selected = [test for test in tests if is_sensitive(Path(test.getFilePath()))]
        if not selected:
            print(f"None of the {len(tests)} tests depends on byte order.")
            # lit writes no report, and fails, when it is given no test.
            selected = tests[:1]
            selected[0].config.unsupported = True
        return selected


def _allow_external_shell() -> None:
    """The platform chooses lit's version, and 23 refuses what older suites ask for."""
    create = lit.formats.ShTest.__init__
    if "force_execute_external" in inspect.signature(create).parameters:
        lit.formats.ShTest.__init__ = functools.partialmethod(
            create, force_execute_external=True
        )


def _abandon(status: int) -> None:
    """Ends a run whose pool of workers hangs as it is being stopped."""
    for worker in multiprocessing.active_children():
        worker.kill()
    scratch.clean_up(scratch.root())
    os._exit(status)


def _on_thread_error(failure: threading.ExceptHookArgs) -> None:
    """lit would wait for ever for the thread that reports its results."""
    if failure.exc_type is not BrokenPipeError:
        traceback.print_exception(None, failure.exc_value, failure.exc_traceback)
    _abandon(TROUBLE)


def run(
    suite: Path, arguments: list[str], params: dict[str, str], *, only_sensitive: bool
) -> int:
    """Returns lit's status."""
    discovery = _Discovery(only_sensitive)
    lit.discovery.dirContainsTestSuite = discovery.find_config
    lit.discovery.find_tests_for_inputs = discovery.find_tests
    timeouts.enable()
    _allow_external_shell()

    # lit swallows Ctrl-C and reports success for the tests that it got through.
    interruptions: list[int] = []

    def interrupt(number: int, frame: object) -> None:
        interruptions.append(number)
        timer = threading.Timer(_GRACE_SECONDS, _abandon, [128 + number])
        timer.daemon = True
        timer.start()
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    threading.excepthook = _on_thread_error
    for name in ("SIGTERM", "SIGHUP") if os.name == "posix" else ():
        number = getattr(signal, name)
        # lit ends its workers with SIGTERM, so they must not inherit the handler.
        restore = functools.partial(signal.signal, number, signal.getsignal(number))
        os.register_at_fork(after_in_child=restore)
        signal.signal(number, interrupt)

    sys.argv = ["mlir-endian lit", str(suite.absolute()), *arguments]
    status: Any = 0
    try:
        lit.main.main(params)
    except SystemExit as stop:
        status = stop.code or 0
    if interruptions:
        return 128 + interruptions[0]
    return status if isinstance(status, int) else report(UserError(status))
