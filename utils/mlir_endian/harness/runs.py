"""Runs a test once on one platform, through the suite's own test format."""

from __future__ import annotations

import copy
import dataclasses
import errno
import functools
import os
import re
import shutil
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import lit.Test
import lit.TestRunner

from ..cache import inputs
from ..cache.inputs import Inputs
from ..comparison.noise import Cleaner
from ..execution import guard, sandbox, scratch, tools
from ..execution.machine import Machine
from ..execution.recording import Recording
from ..execution.sandbox import LITS_OWN, Request, Run
from . import features, lit_patches, observer, records
from .verdict import Outcome

_NOT_FOUND = re.compile(r"^.*(?:: command not found|^\S+: \d+: \S+: not found)$", re.M)

#: A file system with less than this many bytes free has probably refused a write.
_NEARLY_FULL = 1 << 20


@dataclasses.dataclass(frozen=True)
class TestRun:
    #: A copy of the test, with the markers that lit read from it.
    test: Any
    #: What the suite's format returned.
    result: Any
    outcome: Outcome
    request: Request
    recording: Recording
    ran_host_python: bool
    #: For the cache: the paths that it used, or None if they are not all known.
    inputs: Inputs | None
    seconds: float
    wrote_outside: bool


def run_test(
    test_format: Any, test: Any, lit_config: Any, machine: Machine, request: Request
) -> TestRun:
    """A test whose warm worker was killed runs again, cold."""
    while True:
        test_run = _run_once(test_format, test, lit_config, machine, request)
        if not test_run.recording.lost_a_worker:
            return test_run
        message = "a warm worker was killed; its tool now runs cold (slower)"
        scratch.warn_once(scratch.root(), "worker", message)


def _run_once(
    test_format: Any, original: Any, lit_config: Any, machine: Machine, request: Request
) -> TestRun:
    test, start = _copy_for(machine, original), time.monotonic()
    with sandbox.start(machine, request) as run:
        record = records.of_config(test.config)
        replacements = _own_paths(run, record)
        given = {
            k: _replace(replacements, v) for k, v in test.config.environment.items()
        }
        if record.is_bazels:
            given = {k: record.with_build_link(v) for k, v in given.items()}
        test.config.environment = run.environment(given)
        if request.results:
            replacements |= _move_working_folder(run, test)
        links = _use_plain_paths(test)
        if build_link := record.build_link:
            links[str(build_link)] = str(machine.platform.build_dir)
        script = _Script(run, test, replacements)
        with (
            observer.observing(run, functools.partial(_replace, replacements)),
            lit_patches.before_attempts(script.start_attempt),
        ):
            result = test_format.execute(test, lit_config)
    if isinstance(result, tuple):
        result = lit.Test.Result(*result)
    for link, path in links.items():
        result.output = result.output.replace(link, path)
    # These look at files that the next run takes away.
    recording = run.recording
    return TestRun(
        test,
        result,
        _outcome(test, result, recording, request, script.commands),
        request,
        recording,
        guard.ran_host_python(recording),
        inputs.of(recording) if request.reads else None,
        time.monotonic() - start,
        recording.wrote_outside,
    )


def _copy_for(machine: Machine, original: Any) -> Any:
    """A copy of the test that lit may fill in, with the machine's features."""
    test = copy.copy(original)
    for markers in ("xfails", "requires", "unsupported"):
        setattr(test, markers, list(getattr(test, markers)))
    config = test.config = copy.copy(test.config)
    if machine is not records.of_config(config).target:
        config.available_features = features.for_platform(
            config.available_features, machine.platform
        )
    if machine.platform.byte_order == "big":
        little_endian = features.as_little_endian(test, machine.platform)
        lit_patches.skip_only_if_both_would(test, little_endian)
    return test


def _replace(replacements: Mapping[str, str], text: str) -> str:
    for old, new in replacements.items():
        text = text.replace(old, new)
    return text


def _own_paths(run: Run, record: records.ConfigRecord) -> dict[str, str]:
    """A config names the target's launchers and libraries, whichever side runs."""
    configured = record.target
    replacements = {str(configured.root): str(run.root)}
    if record.is_bazels:
        replacements[str(records.bazel_temporary())] = str(run.temporary_folder())
    if configured.libraries and run.machine.libraries:
        replacements[str(configured.libraries)] = str(run.machine.libraries)
    return replacements


def _move_working_folder(run: Run, test: Any) -> dict[str, str]:
    """Gives `test` a working folder of its own. Returns where the build's has gone."""
    usual, root = Path(test.getExecPath()), Path(test.suite.exec_root)
    if not usual.is_relative_to(root):
        root = usual.parent
    depth = len(usual.relative_to(root).parts)
    # For build/test/a/b.mlir the depth is 2, and the new folder mirrors a, test and
    # build, since a test may reach for ../../bin. Above our own root there is nothing.
    levels = depth - 1 if usual.is_relative_to(scratch.root()) else depth
    path = run.working_folder(usual.parent, levels) / scratch.plain_name(usual.name)
    lit_patches.set_exec_path(test, str(path))
    if Path(test.getSourcePath()).is_relative_to(root):
        return {}
    return {f"{root}/": f"{path.parents[depth - 1]}/"}


def _use_plain_paths(test: Any) -> dict[str, str]:
    """lit pastes paths in unquoted, so one with a space gets a link instead.

    Returns the path that each link stands for.
    """
    source = Path(records.of_config(test.config).with_build_link(test.getSourcePath()))
    temp = Path(lit.TestRunner.getTempPaths(test)[1] + ".tmp")
    if scratch.is_plain(source) and scratch.is_plain(temp):
        return {}
    source_dir, temp_dir = map(scratch.plain_path, (source.parent, temp.parent))
    paths = {
        "s": scratch.plain_path(source_dir / source.name),
        "S": source_dir,
        "p": source_dir,
        "t": temp_dir / scratch.plain_name(temp.name),
        "T": temp_dir,
    }
    test.config.substitutions = test.config.substitutions + [
        (rf"%/?{k}|%\{{/?{k}:real\}}", str(v)) for k, v in paths.items()
    ]
    return {
        str(paths["s"]): str(source),
        str(source_dir): str(source.parent),
        str(temp_dir): str(temp.parent),
    }


class _Script:
    """Fits a test's RUN lines to the run, just before lit executes them."""

    def __init__(self, run: Run, test: Any, replacements: Mapping[str, str]) -> None:
        self._run, self._test, self._replacements = run, test, replacements
        self.commands: list[str] = []

    def start_attempt(self, commands: list[str]) -> list[str]:
        run, machine = self._run, self._run.machine
        commands = [_replace(self._replacements, command) for command in commands]
        if run.request.results and not self.commands:
            _copy_named(Path(self._test.getExecPath()).parent, " ".join(commands))
        platform = dataclasses.replace(machine.platform, library_dir=machine.libraries)
        with observer.paused():
            if self.commands:
                run.forget()  # After a retry, only the last attempt counts.
            machine.prepare_tools_in(" ".join(commands))
            commands = [tools.own_libraries(platform, each) for each in commands]
        config = records.of_config(self._test.config)
        self.commands = list(map(config.with_build_link, commands))
        return self.commands


def _copy_named(folder: Path, commands: str) -> None:
    """A link will do for reading, but not for `cp -r`, `find` or writing."""
    names = re.findall(
        r"(?<![\w./+-])(?:\./)?([\w.+-]+)", commands.replace(f"{folder}/", " ")
    )
    for name in set(names) & set(os.listdir(folder)):
        link = folder / name
        if link.is_symlink() and os.path.isabs(real := os.readlink(link)):
            link.unlink()
            if os.path.isdir(real):
                ignore = shutil.ignore_patterns(*LITS_OWN)
                shutil.copytree(real, link, symlinks=True, ignore=ignore)
            else:
                shutil.copy(real, link, follow_symlinks=False)


def _outcome(
    test: Any, result: Any, recording: Recording, request: Request, script: list[str]
) -> Outcome:
    outcome = Outcome(recording.machine.platform.name, result.code, result.output)
    if not outcome.ran:
        return outcome
    unrecorded = guard.unrecorded(recording)
    doubts = list(guard.doubts(recording, test.config.environment.get("PATH")))
    if guard.ran_host_python(recording):
        name = recording.machine.platform.name
        doubts.append(
            f"it needs this machine's Python, whose byte order is not {name}'s"
        )
    doubts += guard.stand_ins(recording, records.of_config(test.config).host_programs)
    if request.results:
        doubts += [f"the output of {path} could not be seen" for path in unrecorded]
        script = list(map(Cleaner(recording).text, script))
    errors = guard.errors(recording)
    if not outcome.passed:
        errors += [line.lstrip("#| ") for line in _NOT_FOUND.findall(result.output)]
    return Outcome(
        outcome.platform,
        lit.Test.FAIL if errors and outcome.passed else result.code,
        "".join(f"mlir-endian: error: {each}\n" for each in errors) + result.output,
        ran_tools=bool(recording.invocations or unrecorded),
        errors=errors,
        doubts=doubts,
        expected_to_fail=test.isExpectedToFail(),
        full_folder=_full_folder(result.output),
        script=script,
    )


def _full_folder(output: str) -> str:
    """A tool may have removed the file that filled it, so its message counts too."""
    messages = map(os.strerror, (errno.ENOSPC, errno.EDQUOT))
    has_message = any(m in output for m in messages) and "/dev/full" not in output
    if has_message or shutil.disk_usage(scratch.root()).free < _NEARLY_FULL:
        return str(scratch.root().parent)
    return ""
