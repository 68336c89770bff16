"""Puts each suite that lit finds on a platform, and makes suites of bare folders."""

from __future__ import annotations

import collections
import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import lit.formats

from ..errors import UserError
from ..execution import scratch
from ..options import Options
from ..platform import pair, platforms
from ..platform.platforms import Platform
from . import config, lit_patches, records, site_config, unbuilt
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
        """A site config of ours, which loads the folder's own config if it has one."""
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
                raise UserError(f"no test at '{path}'")
        self.found = _without_repeats(by_input)
        unbuilt.list_empty_variables()
        lit_patches.forget_test_times(self.found)
        self._find_on_reference(lit_config, inputs)
        return self._select_sensitive() if self._options.only_sensitive else self.found

    def _find(
        self, platform: Platform, lit_config: Any, inputs: list[str]
    ) -> dict[str, list[Any]]:
        """The tests that each input names."""
        build = platform.build_dir
        find_lit_tests = functools.partial(
            _find_configured, lit_patches.finder(lit_config), lit_config
        )

        @functools.cache
        def all_of_build() -> list[Any]:
            search = BuildTests(platform, lit_config, find_lit_tests)
            tests = search.find()
            is_whole = str(build) in inputs
            if is_whole and records.FOR_REFERENCE_PARAM not in lit_config.params:
                self.left_out.update(search.left_out)
            return tests

        found: dict[str, list[Any]] = {path: [] for path in inputs}
        bare = []
        for name in found:
            is_built = bool(build and Path(name).is_relative_to(build))
            path = Path(name) if is_built else Path(name).resolve()
            if path != build and _has_config(
                path, lit_config, build if is_built else None
            ):
                found[name] = find_lit_tests([name])
            elif not is_built:
                bare.append(name)
            if is_built and not found[name]:
                found[name] = [
                    test
                    for test in all_of_build()
                    if records.path_of(test).is_relative_to(name) or path == build
                ]
                if not found[name] and path.exists() and path != build:
                    bare.append(name)
        return found | self._find_bare(bare, find_lit_tests)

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
        others = {_identity(test): test for test in _without_repeats(found)}
        lit_patches.forget_test_times(list(others.values()))
        for test in tests:
            records.of_test(test).has_own_reference = True
            records.of_test(test).on_reference = others.get(_identity(test))

    def _is_sensitive(self, test: Any) -> bool:
        from ..audit import may_depend_on_byte_order

        record = records.of_config(test.config)
        # The audit reads RUN lines alone, and a format may run more than those.
        inner = getattr(test.config.test_format, "inner", None)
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


def _find_configured(
    finder: Callable[[str], list[Any]], lit_config: Any, inputs: list[str]
) -> list[Any]:
    tests = [test for path in inputs for test in finder(path)]
    # A lit.local.cfg may have brought tools or a test format of its own.
    for each in {test.config for test in tests}:
        config.configure(each, lit_config)
    return tests


def _without_repeats(by_input: dict[str, list[Any]]) -> list[Any]:
    tests = (test for each in by_input.values() for test in each)
    return list({(test.suite, test.path_in_suite): test for test in tests}.values())


def _identity(test: Any) -> tuple[str, ...]:
    """The same for a test in either build. Two suites may have one name."""
    builds = (m.platform.build_dir for m in records.of_config(test.config).machines)
    below = pair.within(test.suite.source_root, *filter(None, builds))
    return (str(below or test.suite.source_root), *test.path_in_suite)
