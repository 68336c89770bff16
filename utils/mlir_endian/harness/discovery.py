"""Puts each suite that lit finds on a platform, and makes suites of bare folders."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import lit.formats

from ..errors import UserError
from ..execution import scratch
from . import defaults, lit_hooks, site_config
from .config import configure
from .session import open_launcher_folders


def _has_no_config(path: Path, lit_config: Any) -> bool:
    if any(lit_hooks.find_config(str(f), lit_config) for f in (path, *path.parents)):
        return False
    if not path.exists():
        raise UserError(f"no test or folder of tests at '{path}'")
    return True


def _outermost(folders: set[Path]) -> set[Path]:
    return {folder for folder in folders if folders.isdisjoint(folder.parents)}


def _bare_roots(paths: Sequence[Path]) -> set[Path]:
    """A suite with no config starts at the named folder, or else the working one."""
    roots, here = set(filter(Path.is_dir, paths)), Path.cwd().resolve()
    lone = [path for path in paths if roots.isdisjoint((path, *path.parents))]
    return _outermost(roots | {here if here in p.parents else p.parent for p in lone})


class Discovery:
    def __init__(self, only_sensitive: bool, declarations: Sequence[Path]) -> None:
        self._only_sensitive = only_sensitive
        self._declarations = declarations
        self._bare_roots: set[Path] = set()
        #: All that were found, and those of them that byte order cannot affect.
        self.found: list[Any] = []
        self.left_out: list[Any] = []
        self._generated: dict[Path, Path] = {}

    def find_config(self, path: str, lit_config: Any) -> str | None:
        folder = Path(path).resolve()
        own = lit_hooks.find_config(path, lit_config)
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
        paths = (Path(each).resolve() for each in inputs)
        bare = [path for path in paths if _has_no_config(path, lit_config)]
        self._bare_roots = _bare_roots(bare)
        warn = lit_config.warning

        def on_warning(message: str) -> None:
            if not message.endswith(" contained no tests"):
                warn(message)
            elif message.startswith("input "):
                raise UserError(f"no test at {message[6:].rpartition(' contained')[0]}")

        lit_config.warning = on_warning
        tests = self._configured(lit_config, inputs, *more)
        del lit_config.warning
        named = _outermost({path if path.is_dir() else path.parent for path in bare})
        for test in tests:
            for folder in named.intersection(Path(test.getSourcePath()).parents):
                test.endian_folder = folder
        defaults.list_empty_variables()
        self._add_twins(tests, lit_config, inputs, *more)
        # GoogleTest programs would run here, and tell nothing about the platform.
        tests = self.found = [
            test
            for test in tests
            if not (test.gtest_json_file and test.config.endian_platform.emulator)
        ]
        return self._select(tests) if self._only_sensitive else tests

    def _configured(self, lit_config: Any, *arguments: Any) -> list[Any]:
        tests: list[Any] = lit_hooks.find_tests(lit_config, *arguments)
        # A lit.local.cfg may have brought tools or a test format of its own.
        for config in {test.config for test in tests}:
            configure(config, lit_config)
        return tests

    def _add_twins(
        self, tests: list[Any], lit_config: Any, inputs: list[str], *more: Any
    ) -> None:
        """Finds the tests again as the reference has them, if it has another config.

        That is so if it has a build of its own, or a config asks about the processor.
        """
        settings = tests[0].config.endian_settings if tests else None
        if not settings or not settings.reference:
            return
        ours, theirs = (
            f and f.platform.build_dir for f in open_launcher_folders(settings)
        )
        moved = [
            str(theirs / path.relative_to(ours))
            if ours and theirs and (path := Path(each).absolute()).is_relative_to(ours)
            else each
            for each in inputs
        ]
        is_built = moved != inputs
        own = [
            t for t in tests if is_built or "endian_asks_processor" in vars(t.config)
        ]
        if not own:
            return
        if ours and theirs and ours.resolve() in self._bare_roots:
            self._bare_roots.add(theirs.resolve())
        lit_config.endian_for_reference = True
        lit_config.warning = lambda message: None
        others = self._configured(lit_config, moved, *more)
        del lit_config.endian_for_reference, lit_config.warning
        twins = {test.getFullName(): (test.suite, test.config) for test in others}
        for test in own:
            test.endian_twin = twins.get(test.getFullName(), (test.suite, None))

    def _is_sensitive(self, test: Any) -> bool:
        from ..audit import may_depend_on_byte_order

        config = test.config
        # The audit reads RUN lines alone, and a format may run more than those.
        inner = getattr(config.test_format, "inner", None)
        if type(inner) is not lit.formats.ShTest or inner.preamble_commands:
            return True
        if "endian_asks_processor" in vars(config):
            return True
        folder = open_launcher_folders(config.endian_settings)[0]
        return may_depend_on_byte_order(
            Path(test.getFilePath()),
            platform=config.endian_platform,
            declarations=self._declarations,
            substitutions=[*inner.extra_substitutions, *config.substitutions],
            search_path=config.environment.get("PATH"),
            launchers=(folder.bin, folder.stock_bin),
        )

    def _select(self, tests: list[Any]) -> list[Any]:
        selected: list[Any] = []
        for test in tests:
            (selected if self._is_sensitive(test) else self.left_out).append(test)
        if not selected:
            # lit writes no report, and fails, when it is given no test.
            selected = tests[:1]
            selected[0].config.unsupported = True
        return selected
