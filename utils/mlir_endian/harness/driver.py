"""Runs lit in this process, with every suite that it finds put on a platform."""

from __future__ import annotations

import dataclasses
import functools
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import traceback
from pathlib import Path
from typing import Any

import lit.main

from ..errors import TROUBLE, UserError, report
from ..execution import scratch
from ..options import Options
from . import batches, evaluation, known, lit_patches, reports
from .config import EXTRAS_PARAM
from .discovery import Discovery
from .evaluation import Backtracer, Evaluation
from .format import EndianFormat, Extras

_GRACE_SECONDS = 3

_FILE_OPTIONS = ("cache", "known", "write_known")


def _abandon(status: int) -> None:
    """Ends a run whose pool of workers hangs as it is being stopped."""
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    for worker in multiprocessing.active_children():
        worker.kill()
    scratch.clean_up(scratch.root())
    os._exit(status)


def _on_thread_error(failure: threading.ExceptHookArgs) -> None:
    """lit would wait for ever for the thread that reports its results."""
    if failure.exc_type is not BrokenPipeError:
        traceback.print_exception(None, failure.exc_value, failure.exc_traceback)
    _abandon(TROUBLE)


def _catch_interruptions() -> list[int]:
    """Returns a list that gets each signal's number.

    lit swallows Ctrl-C, and reports success for the tests that it got through.
    """
    interruptions: list[int] = []

    def interrupt(number: int, frame: object) -> None:
        interruptions.append(number)
        if len(interruptions) > 1:
            _abandon(128 + interruptions[0])
        timer = threading.Timer(_GRACE_SECONDS, _abandon, [128 + number])
        timer.daemon = True
        timer.start()
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    threading.excepthook = _on_thread_error
    for name in ("SIGINT", "SIGTERM", "SIGHUP") if os.name == "posix" else ():
        number = getattr(signal, name)
        # lit ends its workers with SIGTERM, so they must not inherit the handler.
        usual = signal.SIG_IGN if name == "SIGINT" else signal.getsignal(number)
        os.register_at_fork(
            after_in_child=functools.partial(signal.signal, number, usual)
        )
        signal.signal(number, interrupt)
    return interruptions


def _known_entries(tests: list[Any]) -> list[known.KnownDifference]:
    formats = (test.config.test_format for test in tests)
    entries = (e for each in formats for e in getattr(each, "known_differences", ()))
    return list(dict.fromkeys(entries))


def _settle_known(written: str, tests: list[Any]) -> None:
    """An entry that is stale fails its tests, unless --write-known removes it."""
    entries = _known_entries(tests)
    if written:
        file = Path(written).absolute()
        entries = [entry for entry in entries if entry.file != file]
        added, removed = known.update(file, tests)
        print(f"{written}: {added} added, {removed} removed.")
    for entry, agreeing in known.stale(entries, tests).items():
        known.fail(entry, agreeing)


def _prepare(discovery: Discovery, arguments: list[str]) -> Any:
    """Returns lit's reading of its `arguments`."""
    lit_patches.apply()
    lit_patches.replace_discovery(discovery.find_config, discovery.find_tests)
    # lit would leave .pyc files of the suite's helper modules in its sources.
    sys.dont_write_bytecode = True
    # lit's own temporary folder then goes with ours, however the run ends.
    tempfile.tempdir = str(scratch.root())
    return lit_patches.parse_options(arguments)


def evaluate_one(options: Options, arguments: list[str]) -> Evaluation:
    """For `diff`: runs one test in this process, and keeps its recordings."""
    _prepare(Discovery(options), arguments)
    test, lit_config = lit_patches.first_test(options.to_params())
    if not isinstance(test.config.test_format, EndianFormat):
        raise UserError(f"'{test.getFullName()}' runs no tool of a platform")
    runner = test.config.test_format.runner_for(test, lit_config, for_diff=True)
    return evaluation.evaluate(runner, None)


def run(options: Options, arguments: list[str], backtracer: Backtracer) -> int:
    """Runs lit with its own `arguments`, and returns its status."""
    discovery = Discovery(options)
    outputs = [report.output_file for report in _prepare(discovery, arguments).reports]
    outputs += ["/dev/stdout", "/dev/stderr"]
    if options.write_known:
        outputs.append(options.write_known)
    extras = Extras(backtracer, tries_stock=True, outputs=frozenset(outputs))
    additions = reports.Additions(discovery.not_sensitive, discovery.left_out)
    lit_patches.before_running(batches.assign)
    lit_patches.label_results(reports.label)
    lit_patches.around_results(
        functools.partial(_settle_known, options.write_known),
        additions.print_summary,
        additions.edit_json,
        additions.edit_junit,
    )

    # The configs of Bazel's targets are loaded in other folders.
    files = {k: v for k, v in vars(options).items() if k in _FILE_OPTIONS and v}
    options = dataclasses.replace(
        options, **{k: os.path.abspath(v) for k, v in files.items()}
    )

    interruptions = _catch_interruptions()
    status: Any = 0
    try:
        lit.main.main({**options.to_params(), EXTRAS_PARAM: extras})
    except SystemExit as stop:
        status = stop.code or 0
    finally:
        # Python would print a traceback for an interruption as it exits.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    if interruptions:
        return 128 + interruptions[0]
    for entry in known.unmatched(_known_entries(discovery.found), discovery.found):
        print(f"{entry.place}: warning: '{entry.glob}' matches no test", flush=True)
    return status if isinstance(status, int) else report(UserError(status))
