"""Puts each suite that lit finds on a platform, and makes suites of bare folders."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import lit.formats

from ..errors import UserError
from ..execution import scratch
from ..options import Options
from ..platform import pair
from . import config, lit_patches, records, site_config, unbuilt


def _has_no_config(path: Path, lit_config: Any) -> bool:
    if any(lit_patches.find_config(str(f), lit_config) for f in (path, *path.parents)):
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
        self.left_out: list[Any] = []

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
        paths = (Path(each).resolve() for each in inputs)
        bare = [path for path in paths if _has_no_config(path, lit_config)]
        self._bare_roots = _bare_roots(bare)
        warn = lit_config.warning

        def on_warning(message: str) -> None:
            if not message.endswith(" contained no tests"):
                warn(message)
            elif message.startswith("input "):
                raise UserError(f"no test at {message[6:].rpartition(' contained')[0]}")

        with lit_patches.replaced(lit_config, "warning", on_warning):
            tests = _find_configured(lit_config, inputs)
        named = _outermost({path if path.is_dir() else path.parent for path in bare})
        for test in tests:
            for folder in named.intersection(Path(test.getSourcePath()).parents):
                records.of_test(test).named_folder = folder
        unbuilt.list_empty_variables()
        self._find_on_reference(tests, lit_config, inputs)
        # GoogleTest programs would run here, and tell nothing about the platform.
        self.found = [
            test
            for test in tests
            if not test.gtest_json_file
            or not records.of_config(test.config).target.platform.emulator
        ]
        return self._select_sensitive() if self._options.only_sensitive else self.found

    def _find_on_reference(
        self, tests: list[Any], lit_config: Any, inputs: list[str]
    ) -> None:
        """Finds the tests again as the reference has them, if it has another config.

        That is so if it has a build of its own, or a config asks about the processor.
        """
        record = records.of_config(tests[0].config) if tests else None
        if not record or not record.reference:
            return
        builds = record.target.platform.build_dir, record.reference.platform.build_dir
        moved = [_move(path, *builds) for path in inputs]
        if moved == inputs:
            tests = [t for t in tests if records.of_config(t.config).asks_processor]
        if not tests:
            return
        self._bare_roots |= {
            Path(_move(str(root), *builds)) for root in self._bare_roots
        }
        params = {**lit_config.params, config.FOR_REFERENCE_PARAM: True}
        with (
            lit_patches.replaced(lit_config, "params", params),
            lit_patches.replaced(lit_config, "warning", lambda message: None),
        ):
            others = {t.getFullName(): t for t in _find_configured(lit_config, moved)}
        for test in tests:
            records.of_test(test).has_own_reference = True
            records.of_test(test).on_reference = others.get(test.getFullName())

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
                self.left_out.append(test)
        if not selected:
            # lit writes no report, and fails, when it is given no test.
            selected = self.found[:1]
            selected[0].config.unsupported = True
        return selected


def _find_configured(lit_config: Any, inputs: list[str]) -> list[Any]:
    tests: list[Any] = lit_patches.find_tests(lit_config, inputs)
    # A lit.local.cfg may have brought tools or a test format of its own.
    for each in {test.config for test in tests}:
        config.configure(each, lit_config)
    return tests
