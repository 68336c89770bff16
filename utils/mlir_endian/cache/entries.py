"""Remembers the verdicts of tests for as long as nothing that they may use changes."""

from __future__ import annotations

import dataclasses
import functools
import json
import os
import re
import shutil
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .. import whole_file
from ..execution import scratch, tools
from ..execution.machine import Machine
from ..execution.sandbox import LITS_OWN, TEMPORARY_VARIABLES
from . import snapshots
from .snapshots import Folder

#: No tool reads these as it runs.
_FOR_THE_LINKER = (".a", ".o")

_DIGESTS = "digests"


def _plain(value: Any) -> object:
    """`value` in an order that holds from run to run. Of an object, just its kind."""
    if isinstance(value, dict):
        return sorted(
            (str(k), _plain(v))
            for k, v in value.items()
            if k not in TEMPORARY_VARIABLES
        )
    if isinstance(value, (set, frozenset)):
        return sorted(map(str, value))
    if isinstance(value, (list, tuple)):
        return [_plain(each) for each in value]
    is_data = isinstance(value, (str, bytes, int, float, os.PathLike, re.Pattern))
    return value if is_data else type(value)


def _describe(config: Any) -> object:
    inner = config and getattr(config.test_format, "inner", config.test_format)
    return config and [_plain(vars(config)), type(inner), repr(vars(inner))]


@functools.cache
def _machine() -> object:
    file = Path("/proc/cpuinfo")
    text = file.read_text(errors="replace") if file.exists() else ""
    processor = sorted(set(re.findall(r"(?im)^(?:flags|features|model name).*", text)))
    umask = os.umask(0)
    os.umask(umask)
    return processor, sys.version, umask, os.geteuid()


def _modules() -> list[str]:
    """The files of lit, of this package and of all that the configs imported."""
    own = sysconfig.get_path("stdlib")
    modules = filter(None, list(sys.modules.values()))
    files = (str(vars(module).get("__file__") or own) for module in modules)
    return [
        os.path.abspath(f) for f in files if not f.startswith(own) or "-packages" in f
    ]


def _folders_of(side: Machine) -> list[Path]:
    platform = side.platform
    folders = [
        *tools.tool_dirs(platform),
        *platform.host_tool_dirs,
        platform.library_dir,
    ]
    if platform.endian_prefix:
        folders += map(platform.endian_file, ("lib", "libexec/mlir-endian"))
    return list(filter(None, folders))


@functools.cache
def _programs_of(side: Machine) -> list[str]:
    """Those that are no file of its folders."""
    folders = _folders_of(side)
    files = [*filter(None, side.tools.values()), *side.host_files.values()]
    starter = [shutil.which(word) or word for word in side.platform.starter[:1]]
    return starter + [str(file) for file in files if file.parent not in folders]


@dataclasses.dataclass(frozen=True)
class Cache:
    folder: Path
    sides: tuple[Machine, ...]
    #: The run's own outputs, such as its reports, which may lie among the tests.
    outputs: frozenset[str] = frozenset()

    def write(self, name: str, data: bytes) -> None:
        """Another run may be reading it."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            whole_file.write(self.folder / name, data)
        except OSError as error:
            message = f"cannot write to the cache in {self.folder}: {error.strerror}"
            scratch.warn_once(scratch.root(), "cache", message)

    def read(self, name: str) -> bytes:
        try:
            return (self.folder / name).read_bytes()
        except OSError:
            return b""

    def _whole_folders(self, config: Any) -> list[Folder]:
        def listed(variable: str) -> list[str]:
            folders = config.environment.get(variable, "").split(os.pathsep)
            run_folder = str(scratch.root())
            return [
                f for f in folders if os.path.isabs(f) and not f.startswith(run_folder)
            ]

        built = [str(folder) for side in self.sides for folder in _folders_of(side)]
        return [
            *(
                Folder(f, suffixes=_FOR_THE_LINKER)
                for f in built + listed("LD_LIBRARY_PATH")
            ),
            *(Folder(folder, has_contents=False) for folder in listed("PATH")),
        ]

    def prepare(self, config: Any) -> None:
        """Does once, before lit's workers are forked, what each would have to."""
        snapshots.recall_digests(known := self.read(_DIGESTS))
        for folder in self._whole_folders(config):
            _ = folder.digest
        for file in (file for side in self.sides for file in _programs_of(side)):
            snapshots.state(file)
        if (now := snapshots.large_digests()) != known:
            self.write(_DIGESTS, now)

    def entry(
        self, test: Any, lit_config: Any, *, source_folder: str, reference_config: Any
    ) -> Entry:
        suite = test.suite
        ignored = {str(self.folder), *self.outputs}
        ignored |= {suite.exec_root} - {suite.source_root}
        sources = Folder(
            source_folder,
            is_deep=True,
            suffixes=tuple(sorted(suite.config.suffixes)),
            inputs=frozenset(suite.config.excludes),
            ignored=frozenset(os.path.realpath(path) for path in ignored),
        )
        folders = [sources, *self._whole_folders(test.config)]
        files = [
            test.getSourcePath(),
            *(f for s in self.sides for f in _programs_of(s)),
        ]
        # A trial's working folder has links to what these have.
        places = range(len(test.path_in_suite))
        built = [suite.getExecPath(test.path_in_suite[:count]) for count in places]
        own = {k: v for k, v in vars(test).items() if not k.startswith("previous_")}
        options = dataclasses.replace(self.sides[0].options, platform="", reference="")
        key = [
            _plain([own, test.getExecPath(), lit_config.useValgrind]),
            _plain({k: v for k, v in lit_config.params.items() if "endian_" not in k}),
            _describe(test.config),
            _describe(reference_config),
            [lit_config.maxIndividualTestTime, _machine()],
            [side.platform for side in self.sides],
            [options.to_flags("diff"), options.list_repaired],
            [folder.digest for folder in folders],
            [(file, snapshots.state(file)) for file in files],
            [
                sorted({*os.listdir(f)} - {*LITS_OWN})
                for f in built
                if self._is_built(f)
            ],
        ]
        # The run's folder, and each folder in it, ends in eight random characters.
        run_folder = re.escape(str(scratch.root()))
        text = re.sub(rf"{run_folder}(?:(/[^/\s]+-)\w{{8}}\b)?", r"<run>\1", ascii(key))
        return Entry(self, f"test-{snapshots.digest(text)}", folders, files)

    def _is_built(self, folder: str) -> bool:
        is_ours = Path(folder).is_relative_to(scratch.root())
        return not is_ours and os.path.isdir(folder)


@dataclasses.dataclass(frozen=True)
class Entry:
    """The place of one test's verdict, for one state of all that its key holds."""

    cache: Cache
    name: str
    folders: Sequence[Folder]
    files: Sequence[str]

    def load(self) -> dict[str, Any] | None:
        """What was stored, unless one of its inputs has changed."""
        try:
            stored = json.loads(self.cache.read(self.name))
            is_current = all(
                snapshots.state(path, is_listed) == state
                for path, is_listed, state in stored["inputs"]
            )
            return dict(stored["verdict"]) if is_current else None
        except (ValueError, LookupError, TypeError):
            return None

    def store(
        self, verdict: dict[str, Any], inputs: Sequence[dict[str, bool] | None]
    ) -> None:
        """`inputs` has what `inputs.of` gave for each of the test's runs."""
        if not os.path.isfile(self.files[0]):
            return
        used = dict.fromkeys([*self.files, *_modules()], False)
        for paths in inputs:
            if paths is None:
                return
            used |= {k: v or used.get(k, False) for k, v in paths.items()}
        states = [(*each, snapshots.state(*each)) for each in sorted(used.items())]
        # The test may have read what a file held before it changed.
        is_sound = all(folder.is_unchanged() for folder in self.folders) and all(
            snapshots.is_settled(*each)
            for each in used.items()
            if not each[0].startswith("/proc/")
        )
        if is_sound:
            stored = {"verdict": verdict, "inputs": states}
            self.cache.write(self.name, json.dumps(stored).encode())
