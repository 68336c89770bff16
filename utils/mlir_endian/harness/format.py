"""Wraps a suite's test format: repaired tests, comparisons and awkward paths."""

from __future__ import annotations

import copy
import dataclasses
import re
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import lit.Test
import lit.TestRunner

from ..platforms import Platform
from . import compare, features, scratch
from .warm import DEATH_SUFFIX

REPAIRED = lit.Test.ResultCode("REPAIRED", "Repaired", False)
UNSTABLE = lit.Test.ResultCode("UNSTABLE", "Unstable on the Reference", False)
DIVERGED = lit.Test.ResultCode("DIVERGED", "Diverged", True)

#: How often the reference must repeat itself before a difference counts.
_REFERENCE_REPEATS = 8


@dataclasses.dataclass(frozen=True)
class PlatformPaths:
    """A platform and its folders in RUN lines. lit copies and pickles these."""

    platform: Platform
    root: Path
    libraries: Path | None

    @property
    def own_paths(self) -> list[str]:
        return [str(path) for path in (self.root, self.libraries) if path]


#: The name under which it was released.
Side = PlatformPaths


@dataclasses.dataclass
class EndianFormat:
    inner: Any
    under_test: PlatformPaths
    reference: PlatformPaths | None
    stock: bool
    digests: bool

    def getTestsInDirectory(self, *args: Any) -> Any:
        return self.inner.getTestsInDirectory(*args)

    def getTestsForPath(self, *args: Any) -> Any:
        return self.inner.getTestsForPath(*args)

    def execute(self, test: Any, lit_config: Any) -> Any:
        trial, result, recording = self._run_despite_server(test, lit_config)
        result = self._judge(test, trial, result)
        if self.reference and recording:
            passed = result.code in (lit.Test.PASS, lit.Test.FLAKYPASS, REPAIRED)
            result = self._compare(test, lit_config, result, passed, recording)
        if self.digests:
            digests = lit.Test.JSONMetricValue(compare.digest(recording))
            result.addMetric("outputs", digests)
        return result

    def _run_despite_server(self, test: Any, lit_config: Any) -> Any:
        """A test whose warm server died under it runs again, cold."""
        while True:
            deaths = set(self.under_test.root.glob(f"*{DEATH_SUFFIX}"))
            outcome = self._run(test, lit_config, self.under_test)
            new_deaths = set(self.under_test.root.glob(f"*{DEATH_SUFFIX}")) - deaths
            if not new_deaths:
                return outcome
            for death in new_deaths:
                try:
                    death.with_suffix(".said").touch(exist_ok=False)
                except FileExistsError:
                    continue
                print("mlir-endian: a warm server died; going on cold", file=sys.stderr)

    def _run(self, test: Any, lit_config: Any, paths: PlatformPaths) -> Any:
        """Runs a copy of `test`, leaving out its marks that are for byte order."""
        trial = copy.copy(test)
        trial.xfails, trial.requires, trial.unsupported = list(test.xfails), [], []
        trial.config = config = self._retarget(test.config, paths)
        links = self._use_plain_paths(trial)
        if paths.platform.byte_order == "big":
            as_little = _copy_as_little_endian(trial, paths.platform)
            # The copies share their lists of marks, which lit fills when it runs.
            for name in ("getMissingRequiredFeatures", "getUnsupportedFeatures"):
                setattr(
                    trial, name, _common(getattr(trial, name), getattr(as_little, name))
                )

        records = self.reference or self.digests
        folder = Path(tempfile.mkdtemp(dir=paths.root)) if records else None
        if folder:
            config.environment["MLIR_ENDIAN_RECORD"] = str(folder)
        result = self.inner.execute(trial, lit_config)
        if isinstance(result, tuple):
            result = lit.Test.Result(*result)
        for link, path in links.items():
            result.output = result.output.replace(link, path)
        recording: compare.Recording = {}
        if folder:
            recording = compare.read(folder, paths.own_paths, paths.root.parent)
            shutil.rmtree(folder)
        return trial, result, recording

    def _retarget(self, original: Any, paths: PlatformPaths) -> Any:
        config = copy.copy(original)
        config.environment = dict(config.environment)
        config.substitutions = list(config.substitutions)
        if paths == self.under_test:
            return config

        def move(text: Any) -> Any:
            for old, new in zip(self.under_test.own_paths, paths.own_paths):
                text = text.replace(old, new) if isinstance(text, str) else text
            return text

        config.environment = {k: move(v) for k, v in config.environment.items()}
        config.substitutions = [(k, move(v)) for k, v in config.substitutions]
        config.available_features = features.for_platform(
            config.available_features, paths.platform
        )
        return config

    def _use_plain_paths(self, test: Any) -> dict[str, str]:
        """lit pastes paths in unquoted, so one with a space gets a link instead."""
        source = Path(test.getSourcePath())
        temp = Path(lit.TestRunner.getTempPaths(test)[1] + ".tmp")
        if scratch.is_plain(source) and scratch.is_plain(temp):
            return {}
        run_folder = self.under_test.root.parent
        source_dir = scratch.plain_path(source.parent, run_folder)
        temp_dir = scratch.plain_path(temp.parent, run_folder)
        paths = {
            "s": scratch.plain_path(source_dir / source.name, run_folder),
            "S": source_dir,
            "p": source_dir,
            "t": temp_dir / scratch.plain_name(temp.name),
            "T": temp_dir,
        }
        test.config.substitutions += [
            (rf"%/?{k}|%\{{/?{k}:real\}}", str(v)) for k, v in paths.items()
        ]
        return {
            str(paths["s"]): str(source),
            str(source_dir): str(source.parent),
            str(temp_dir): str(temp.parent),
        }

    def _judge(self, test: Any, trial: Any, result: Any) -> Any:
        """Gives `test` the marks that lit is to see, and names a repair."""
        test.xfails, test.requires = trial.xfails, trial.requires
        test.unsupported = trial.unsupported
        ran = result.code is not lit.Test.UNSUPPORTED
        if not ran or self.under_test.platform.byte_order != "big":
            return result
        as_little = _copy_as_little_endian(test, self.under_test.platform)
        excused = test.getMissingRequiredFeatures() or test.getUnsupportedFeatures()
        if result.code is lit.Test.PASS and not as_little.isExpectedToFail():
            if (excused or test.isExpectedToFail()) and not self.stock:
                result.code = REPAIRED
        elif excused:
            result.code = lit.Test.UNSUPPORTED
        return result

    def _compare(
        self, test: Any, lit_config: Any, result: Any, passed: bool, ours: Any
    ) -> Any:
        assert self.reference
        fresh = lit.Test.Test(test.suite, test.path_in_suite, test.config)
        _, verdict, theirs = self._run(fresh, lit_config, self.reference)
        if verdict.code is lit.Test.UNSUPPORTED:
            return result
        if lack := re.search(
            "mlir-endian: error: (.* has no tool '.*?')", verdict.output
        ):
            hint = "name a platform that has it with --reference"
            return lit.Test.Result(lit.Test.UNRESOLVED, f"{lack[1]}; {hint}\n")
        names = (self.reference.platform.name, self.under_test.platform.name)
        differing = compare.differing_commands(ours, theirs)
        same_verdict = passed == (not verdict.code.isFailure)
        if same_verdict and not differing:
            return result

        for _ in range(_REFERENCE_REPEATS if same_verdict else 0):
            again = self._run(fresh, lit_config, self.reference)[2]
            unstable = compare.differing_commands(theirs, again)
            differing = [command for command in differing if command not in unstable]
            if not differing:
                return lit.Test.Result(UNSTABLE, result.output) if passed else result

        report = "".join(compare.describe(c, ours, theirs, names) for c in differing)
        if not same_verdict:
            report += (
                f"The test passes on {names[passed]}, but not on {names[not passed]}:\n"
            )
            report += verdict.output if passed else result.output
        return lit.Test.Result(DIVERGED, report + "'mlir-endian diff' tells why.\n")


def _common(first: Any, second: Any) -> Any:
    return lambda: [mark for mark in first() if mark in second()]


def _copy_as_little_endian(test: Any, platform: Platform) -> Any:
    as_little = copy.copy(test)
    as_little.config = copy.copy(test.config)
    as_little.config.available_features = features.as_if_little_endian(
        test.config.available_features, platform
    )
    return as_little
