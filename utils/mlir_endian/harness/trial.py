"""Runs one test once on one platform, under the recorder."""

from __future__ import annotations

import copy
import dataclasses
import itertools
import os
import re
import shutil
from pathlib import Path
from typing import Any

import lit.Test
import lit.TestRunner

from ..cache import inputs
from ..execution import guard, scratch, tools
from ..execution.bench import LITS_OWN, Bench, Request, own_bench
from ..execution.launcher_folder import LauncherFolder
from ..execution.records import Recording
from ..execution.warm import DEATH_SUFFIX
from ..platform.platforms import Platform
from . import features, lit_hooks, lit_shell
from .verdicts import REPAIRED

_NOT_FOUND = re.compile(r"^.*(?:: command not found|^\S+: \d+: \S+: not found)$", re.M)


@dataclasses.dataclass(frozen=True)
class PlatformPaths:
    """A platform and its folders in RUN lines. lit copies and pickles these."""

    platform: Platform
    root: Path
    libraries: Path | None

    @property
    def own_paths(self) -> list[str]:
        return [str(path) for path in (self.root, self.libraries) if path]

    @property
    def launchers(self) -> LauncherFolder:
        return LauncherFolder.at(self.root)


class Trial:
    """Looks at once at all that needs the trial's files to be in their places."""

    def __init__(
        self, test: Any, result: Any, recording: Recording, request: Request
    ) -> None:
        #: A copy of the test, with the marks that lit read from it.
        self.test = test
        self.result, self.recording = result, recording
        search_path = test.config.environment.get("PATH")
        unlaunched = guard.unlaunched(recording)
        self.ran_tools = bool(recording.runs or unlaunched)
        self.ran_host_python = guard.ran_host_python(recording)
        #: Each of these fails the test.
        self.complaints = guard.complaints(recording)
        #: Why a pass may say nothing of the platform.
        self.doubts = list(guard.doubts(recording, search_path))
        if request.results:
            self.doubts += [
                f"it bypassed the harness to run {path}, so that output was not seen"
                for path in unlaunched
            ]
        #: The programs for want of which it failed, with advice.
        self.lacks: list[str] = []
        if not self.passed:
            missing = (line.lstrip("#| ") for line in _NOT_FOUND.findall(result.output))
            self.lacks = [*guard.misplaced(recording), *missing]
        self.inputs = inputs.of(recording) if request.reads else None

    @property
    def passed(self) -> bool:
        return self.result.code in (lit.Test.PASS, lit.Test.FLAKYPASS, REPAIRED)


def as_little_endian(test: Any, platform: Platform) -> Any:
    as_little = copy.copy(test)
    as_little.config = copy.copy(test.config)
    as_little.config.available_features = features.as_if_little_endian(
        test.config.available_features, platform
    )
    return as_little


def _lift_marks(test: Any, platform: Platform) -> None:
    """Leaves `test` only the marks that would hold on a little-endian processor."""
    as_little = as_little_endian(test, platform)

    def common(first: Any, second: Any) -> Any:
        return lambda: [mark for mark in first() if mark in second()]

    # The copies share their lists of marks, which lit fills when it runs.
    for name in ("getMissingRequiredFeatures", "getUnsupportedFeatures"):
        setattr(test, name, common(getattr(test, name), getattr(as_little, name)))


def _move_into(bench: Bench, test: Any) -> dict[str, str]:
    """Gives `test` a working folder of its own. Returns where the build's has gone."""
    usual, depth = Path(test.getExecPath()), len(test.path_in_suite)
    # A build may have files beside its folder of tests. Ours has a random name.
    is_built = not usual.is_relative_to(bench.folder.parent)
    folder = bench.working_folder(usual.parent, depth - 1 + is_built)
    path = folder / scratch.plain_name(usual.name)
    # lit takes the working folder and `%t` from this one path.
    test.getExecPath = lambda: str(path)
    root = usual.parents[depth - 1]
    if Path(test.getSourcePath()).is_relative_to(root):
        return {}
    return {f"{root}/": f"{path.parents[depth - 1]}/"}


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


def _use_plain_paths(test: Any, run_folder: Path) -> dict[str, str]:
    """lit pastes paths in unquoted, so one with a space gets a link instead."""
    source = Path(test.getSourcePath())
    temp = Path(lit.TestRunner.getTempPaths(test)[1] + ".tmp")
    if scratch.is_plain(source) and scratch.is_plain(temp):
        return {}
    source_dir = scratch.plain_path(source.parent, run_folder)
    temp_dir = scratch.plain_path(temp.parent, run_folder)
    paths = {
        "s": scratch.plain_path(source_dir / source.name, run_folder),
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


@dataclasses.dataclass(frozen=True)
class Runner:
    """Runs tests of a config that was made for `home`."""

    inner: Any
    home: PlatformPaths
    request: Request

    def run(self, test: Any, lit_config: Any, paths: PlatformPaths) -> Trial:
        """A test whose warm worker died under it runs again, cold."""
        while True:
            deaths = set(paths.root.glob(f"*{DEATH_SUFFIX}"))
            trial = self._run_once(test, lit_config, paths)
            new_deaths = set(paths.root.glob(f"*{DEATH_SUFFIX}")) - deaths
            if not new_deaths:
                return trial
            for death in new_deaths:
                message = "a warm worker was killed; its tool now runs cold (slower)"
                scratch.warn_once(paths.root.parent, death.name, message)

    def _run_once(self, original: Any, lit_config: Any, paths: PlatformPaths) -> Trial:
        launchers = paths.launchers
        bench = own_bench(launchers)
        bench.begin(launchers, self.request)
        own = dataclasses.replace(paths, root=bench.root_for(launchers))
        with_libraries = dataclasses.replace(
            paths.platform, library_dir=paths.libraries
        )

        moves = dict(zip(self.home.own_paths, own.own_paths))
        attempts = itertools.count()

        def retarget(text: str) -> str:
            for old, new in moves.items():
                text = text.replace(old, new)
            return text

        def start_attempt(commands: list[str]) -> list[str]:
            commands = [retarget(command) for command in commands]
            if next(attempts):
                shell.events.clear()  # After a retry, only the last attempt counts.
            elif self.request.results:
                _copy_named(Path(test.getExecPath()).parent, " ".join(commands))
            with lit_shell.unobserved():
                bench.forget_runs()
                launchers.foresee(" ".join(commands))
                return [tools.own_libraries(with_libraries, each) for each in commands]

        test = copy.copy(original)
        for marks in ("xfails", "requires", "unsupported"):
            setattr(test, marks, list(getattr(test, marks)))
        config = test.config = copy.copy(test.config)
        given = {name: retarget(value) for name, value in config.environment.items()}
        config.environment = bench.environment(given)
        if paths != self.home:
            config.available_features = features.for_platform(
                config.available_features, paths.platform
            )
        if paths.platform.byte_order == "big":
            _lift_marks(test, paths.platform)
        if self.request.results:
            moves |= _move_into(bench, test)
        links = _use_plain_paths(test, paths.root.parent)

        shell = lit_shell.Shell(self.request.kinds, retarget, bench.watched)
        with (
            shell.observed(),
            lit_hooks.before_attempts(start_attempt),
        ):
            result = self.inner.execute(test, lit_config)
        if isinstance(result, tuple):
            result = lit.Test.Result(*result)
        for link, path in links.items():
            result.output = result.output.replace(link, path)
        return Trial(test, result, bench.end(shell.events), self.request)
