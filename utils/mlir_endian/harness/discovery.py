"""Puts each suite that lit finds on a platform.

A *bare* folder is one of tests with no lit config. It becomes a suite too.
"""

from __future__ import annotations

import collections
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import lit.formats

from ..bazel import targets
from ..errors import UserError
from ..execution import scratch
from ..options import Options
from ..platform import pair, platforms
from ..platform.platforms import Platform
from . import config, lit_patches, records, site_config, unbuilt
from .bazel_tests import BazelTests, tell_apart
from .program_tests import ProgramTest
from .whole_build import BuildTests


def _has_config(path: Path, lit_config: Any, top: Path | None = None) -> bool:
    """Whether lit finds a suite for `path`, at or below `top` if that is given."""
    folders = [f for f in (path, *path.parents) if not top or f.is_relative_to(top)]
    return any(lit_patches.find_config(str(f), lit_config) for f in folders)


def _outermost(folders: set[Path]) -> set[Path]:
    return {folder for folder in folders if folders.isdisjoint(folder.parents)}


def _bare_roots(paths: Sequence[Path]) -> set[Path]:
    """A suite with no config starts at the named folder, or else the working one."""
    roots, here = set(filter(Path.is_dir, paths)), Path.cwd().resolve()
    lone = [path for path in paths if roots.isdisjoint((path, *path.parents))]
    return _outermost(roots | {here if here in p.parents else p.parent for p in lone})


def _move(path: str, old: Path | None, new: Path | None) -> str:
    """The same place in the build `new`, if `path` leads into the build `old`."""
    below = old and new and pair.within(path, old)
    return str(new / below) if new and below else path


class Discovery:
    """Takes the place of two of lit's functions, for `mlir-endian lit` and `diff`."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._bare_roots: set[Path] = set()
        self._generated: dict[Path, Path] = {}
        #: All the tests, in whichever shard.
        self.found: list[Any] = []
        #: Those that --only-sensitive leaves out.
        self.not_sensitive: list[Any] = []
        #: How many of a build's tests were left out for each other reason.
        self.left_out: collections.Counter[str] = collections.Counter()

    def find_config(self, path: str, lit_config: Any) -> str | None:
        """A site config of ours. lit executes it, and it calls `config.load_suite`."""
        folder = Path(path).resolve()
        own = lit_patches.find_config(path, lit_config)
        if not own and folder not in self._bare_roots:
            return None
        if own and site_config.is_generated(Path(own)):
            return str(own)
        if folder not in self._generated:
            self._generated[folder] = scratch.new_folder("suite") / "lit.site.cfg.py"
            text = site_config.render(
                name=folder.name,
                platform=self._options.platform or "native",
                source_root=folder,
                main_config=own and Path(own),
            )
            site_config.write(self._generated[folder], text)
        return str(self._generated[folder])

    def find_tests(self, lit_config: Any, inputs: list[str]) -> list[Any]:
        warn = lit_config.warning

        def on_warning(message: str) -> None:
            if not message.endswith(" contained no tests"):
                warn(message)

        target = platforms.load(self._options.platform or "native")
        with lit_patches.replaced(lit_config, "warning", on_warning):
            by_input = self._find(target, lit_config, inputs)
        for path, tests in by_input.items():
            # A build's tests may all be in its sources, which are then named too.
            is_beside_others = Path(path) == target.build_dir and len(by_input) > 1
            if not tests and not is_beside_others:
                left = (f"; left out {why}: {n}" for why, n in self.left_out.items())
                raise UserError(f"no test at '{path}'{''.join(left)}")
        self.found = _without_repeats(by_input)
        tell_apart(self.found)
        unbuilt.list_empty_variables()
        lit_patches.forget_test_times(self.found)
        self._find_on_reference(lit_config, inputs)
        return self._select_sensitive() if self._options.only_sensitive else self.found

    def _find(
        self, platform: Platform, lit_config: Any, inputs: list[str]
    ) -> dict[str, list[Any]]:
        """The tests that each input names."""
        build = platform.build_dir
        find_lit_tests = config.test_finder(lit_config)
        is_bazel = build and targets.is_built_in(build)
        search: BazelTests | BuildTests | None = None
        if is_bazel:
            search = BazelTests(platform, lit_config)
        elif build:
            search = BuildTests(platform, lit_config, find_lit_tests)

        def tests_at(path: Path) -> list[Any] | None:
            """None if `path` has no config, and is nothing else of a build's."""
            if not (build and search and path.is_relative_to(build)):
                has_config = _has_config(path.resolve(), lit_config)
                return find_lit_tests([str(path)]) if has_config else None
            if path == build or is_bazel:
                return search.find(path)
            has_config = _has_config(path, lit_config, top=build)
            tests = (has_config and find_lit_tests([str(path)])) or search.find(path)
            return tests if tests or has_config or not path.exists() else None

        found = {name: tests_at(Path(name)) for name in inputs}
        is_for_reference = records.FOR_REFERENCE_PARAM in lit_config.params
        if search and str(build) in inputs and not is_for_reference:
            self.left_out.update(search.left_out)
        bare = [name for name, tests in found.items() if tests is None]
        bare_tests = self._find_bare(bare, find_lit_tests)
        return {name: bare_tests.get(name) or found[name] or [] for name in inputs}

    def _find_bare(
        self, inputs: list[str], find_lit_tests: Callable[[list[str]], list[Any]]
    ) -> dict[str, list[Any]]:
        """The tests in files and folders that have no config."""
        paths = [Path(name).resolve() for name in inputs]
        for path in paths:
            if not path.exists():
                raise UserError(f"no test or folder of tests at '{path}'")
        self._bare_roots |= _bare_roots(paths)
        found = {name: find_lit_tests([name]) for name in inputs}
        named = _outermost({path if path.is_dir() else path.parent for path in paths})
        for test in _without_repeats(found):
            for folder in named.intersection(Path(test.getSourcePath()).parents):
                records.of_test(test).named_folder = folder
        return found

    def _find_on_reference(self, lit_config: Any, inputs: list[str]) -> None:
        """Finds the tests again as the reference has them, if it has another config.

        That is so if it has a build of its own, or a config asks about the processor.
        """
        tests, record = self.found, records.of_config(self.found[0].config)
        if not record.reference:
            return
        reference = record.reference.platform
        builds = record.target.platform.build_dir, reference.build_dir
        moved = [_move(path, *builds) for path in inputs]
        if moved == inputs:
            tests = [t for t in tests if records.of_config(t.config).asks_processor]
        if not tests:
            return
        params = {**lit_config.params, records.FOR_REFERENCE_PARAM: True}
        with (
            lit_patches.replaced(lit_config, "params", params),
            lit_patches.replaced(lit_config, "warning", lambda message: None),
        ):
            found = self._find(reference, lit_config, moved)
        others = _without_repeats(found)
        lit_patches.forget_test_times(others)
        by_key = {key: other for other in others for key in _keys(other)}
        for test in tests:
            own = records.of_test(test)
            own.has_own_reference = True
            own.on_reference = next(
                (by_key[k] for k in _keys(test) if k in by_key), None
            )
        paired = {records.of_test(test).on_reference for test in tests}
        if moved != inputs and (count := len(set(others) - paired)):
            self.left_out[f"tests that only {reference.name} has"] = count

    def _is_sensitive(self, test: Any) -> bool:
        from ..audit import may_depend_on_byte_order

        record = records.of_config(test.config)
        # The audit reads RUN lines alone, and a format may run more than those.
        inner: Any = getattr(test.config.test_format, "inner", None)
        if type(inner) is not lit.formats.ShTest or inner.preamble_commands:
            return True
        return record.asks_processor or may_depend_on_byte_order(
            Path(test.getFilePath()),
            platform=record.target.platform,
            declarations=list(map(Path, self._options.declarations)),
            substitutions=[*inner.extra_substitutions, *test.config.substitutions],
            search_path=test.config.environment.get("PATH"),
            launchers=(record.target.bin, record.target.stock_bin),
        )

    def _select_sensitive(self) -> list[Any]:
        selected = []
        for test in self.found:
            if self._is_sensitive(test):
                selected.append(test)
            else:
                self.not_sensitive.append(test)
        if not selected:
            # lit writes no report, and fails, when it is given no test.
            selected = self.found[:1]
            selected[0].config.unsupported = True
        return selected


def _without_repeats(by_input: dict[str, list[Any]]) -> list[Any]:
    tests = (test for each in by_input.values() for test in each)
    keys = ((records.of_test(t).path or (t.suite, t.path_in_suite), t) for t in tests)
    return list(dict(keys).values())


def _keys(test: Any) -> list[tuple[str, ...]]:
    """What a test has in common with itself in the other build, the surest first."""
    machines = records.of_config(test.config).machines
    builds = [each.platform.build_dir for each in machines if each.platform.build_dir]
    if path := records.of_test(test).path:
        return [(str(pair.within(path, *builds)),)]
    below = pair.within(test.suite.source_root, *builds)
    suite = str(below or test.suite.source_root)
    keys = [(suite, *test.path_in_suite)]
    if isinstance(test, ProgramTest) and test.call.cases:
        # CTest's name for a case may have the bytes of its parameter.
        keys.append((suite, "", Path(test.call.argv[0]).name, *test.call.cases))
    return keys
