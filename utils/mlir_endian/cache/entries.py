"""Stores a test's verdict with its inputs, and gives it back while those hold."""

from __future__ import annotations

import atexit
import dataclasses
import functools
import json
import os
import pickle
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..execution import scratch
from ..execution.machine import Machine
from . import keys, snapshots
from .inputs import Inputs
from .snapshots import Folder
from .storage import Storage, name_for


@dataclasses.dataclass(frozen=True)
class Cache:
    folder: Path
    machines: tuple[Machine, ...]
    #: The run's own outputs, such as its reports, which may lie among the tests.
    outputs: frozenset[str] = frozenset()

    @property
    def _programs(self) -> list[str]:
        return [file for each in self.machines for file in keys.other_programs(each)]

    def prepare(self, config: Any) -> None:
        """Does once, before lit's workers are forked, what each would have to."""
        storage = Storage(self.folder)
        _finish_at_exit(storage)
        platform_files = [str(each.platform.file) for each in self.machines]
        name = name_for(platform_files, "digests")
        known = storage.read(name)
        snapshots.recall_digests(known)
        for folder in keys.tool_folders(config, self.machines):
            folder.first_snapshot()
        for file in self._programs:
            snapshots.state(file)
        if (now := snapshots.large_digests()) != known:
            storage.write(name, platform_files[0], now)

    def entry(
        self, test: Any, test_on_reference: Any, lit_config: Any, sources: str | None
    ) -> CacheEntry:
        """`sources` is the suite's folder, or None for a test that is a program."""
        folders = keys.tool_folders(test.config, self.machines)
        if sources:
            outputs = {str(self.folder), *self.outputs}
            folders.append(keys.source_folder(test, sources, outputs))
        own_file = test.getSourcePath() if sources else test.getFilePath()
        files = [own_file, *self._programs]
        version = [
            keys.describe(test, test_on_reference, lit_config, self.machines),
            [folder.first_snapshot().contents for folder in folders],
            [(file, snapshots.state(file)) for file in files],
        ]
        name = name_for(keys.subject_of(test, self.machines), version)
        return CacheEntry(Storage(self.folder), name, own_file, files, folders)


@dataclasses.dataclass(frozen=True)
class CacheEntry:
    """The place of one test's verdict, for one state of all that its key holds."""

    storage: Storage
    name: str
    own_file: str
    files: Sequence[str]
    folders: Sequence[Folder]

    def load(self) -> dict[str, Any] | None:
        """What was stored, unless one of its inputs has changed."""
        try:
            stored = json.loads(self.storage.read(self.name))
            is_current = all(
                snapshots.state(path, is_read) == state
                for path, is_read, state in stored["inputs"]
            )
            return dict(stored["verdict"]) if is_current else None
        except (ValueError, LookupError, TypeError):
            return None

    def store(self, verdict: dict[str, Any], inputs: Sequence[Inputs | None]) -> None:
        """`inputs` has what `inputs.of` gave for each of the test's runs."""
        # A project's own format may take such a test from anywhere.
        if not os.path.isfile(self.own_file):
            return
        used = dict.fromkeys([*self.files, *_imported_files()], False)
        for paths in inputs:
            if paths is None:
                return
            for path, is_read in paths.items():
                used[path] = is_read or used.get(path, False)
        states = [
            (path, is_read, snapshots.state(path, is_read))
            for path, is_read in sorted(used.items())
        ]
        # The test may have read what a file held before it changed.
        if all(snapshots.is_settled(path, is_read) for path, is_read in used.items()):
            seen = [(each, each.first_snapshot()) for each in self.folders]
            (_journal(self.storage) / self.name).write_bytes(pickle.dumps(seen))
            stored = json.dumps({"verdict": verdict, "inputs": states})
            self.storage.write(self.name, self.own_file, stored.encode())


def _imported_files() -> list[str]:
    """The files of lit, of this package and of all that the configs imported."""
    standard = sysconfig.get_path("stdlib")
    modules = filter(None, list(sys.modules.values()))
    files = [vars(module).get("__file__") for module in modules]
    return [
        os.path.abspath(file)
        for file in files
        if isinstance(file, str)
        and (not file.startswith(standard) or "-packages" in file)
    ]


def _journal(storage: Storage) -> Path:
    """Has a file for each entry that this run stores, with the folders in its key."""
    folder = scratch.root() / f"stored-{snapshots.digest(storage.folder)[:12]}"
    folder.mkdir(exist_ok=True)
    return folder


@functools.cache
def _finish_at_exit(storage: Storage) -> None:
    """lit has no hook for the end of a run."""
    atexit.register(_finish, storage, _journal(storage))


def _finish(storage: Storage, journal: Path) -> None:
    """Takes back each verdict whose folders changed as the tests ran, and prunes.

    To look after each test would take as long as tests times files.
    """
    snapshot_now = functools.cache(Folder.snapshot)
    for file in journal.glob("*"):
        try:
            seen = pickle.loads(file.read_bytes())
            is_sound = all(snapshot_now(folder) == then for folder, then in seen)
        except (OSError, EOFError, pickle.UnpicklingError):
            is_sound = False
        if not is_sound:
            storage.remove(file.name)
    storage.prune()
