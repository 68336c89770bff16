"""Copies what Bazel has built into a side's folder, where no later build reaches it.

bazel-bin/       the outputs, with a tree of runfiles beside each program
bazel-out/       those of other configurations, which a transition may ask for
bin/             a link to each program whose name no other has
"""

from __future__ import annotations

import collections
import contextlib
import json
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from ... import whole_file
from ...bazel.runfiles import read_manifest
from ...errors import UserError
from ...execution.machine import HOST_TOOLS
from ...platform import elf, programs
from ...platform.platforms import Platform

BIN = "bin"


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _state(file: str | Path) -> tuple[int, int] | None:
    with contextlib.suppress(OSError):
        status = os.lstat(file)
        return status.st_size, status.st_mtime_ns
    return None


def link_all(folder: Path, links: Mapping[str, str]) -> None:
    """Makes `folder` have just these links. An empty target makes an empty file."""
    listing = folder.with_name(f".{folder.name}.json")
    content = json.dumps(links, sort_keys=True).encode()
    if folder.is_dir() and listing.exists() and listing.read_bytes() == content:
        return
    _remove(listing)
    _remove(folder)
    for parent in {name.rpartition("/")[0] for name in ("", *links)}:
        (folder / parent).mkdir(parents=True, exist_ok=True)
    for name, target in links.items():
        if target:
            os.symlink(target, f"{folder}/{name}")
        else:
            (folder / name).touch()
    whole_file.write(listing, content)


class Outputs:
    def __init__(
        self, platform: Platform, folder: Path, execution_root: Path, suffix: str
    ) -> None:
        """`suffix` ends the name of the side's usual configuration."""
        self._platform, self._folder, self._suffix = platform, folder, suffix
        self._execution_root = execution_root
        self._bazel_out = f"{execution_root}/bazel-out/"
        self._places: dict[str, str] = {}
        #: The files that have been copied, by their paths in the side's folder.
        self.names: set[str] = set()
        #: Whether any of them was not there yet.
        self.has_changed = False

    def take(self, path: str) -> str:
        """Where a file of Bazel's is from now on. A source stays where it is."""
        if path not in self._places:
            file = os.path.join(self._execution_root, path)
            is_output = path and file.startswith(self._bazel_out)
            self._places[path] = self._take_output(file) if is_output else path and file
        return self._places[path]

    def _take_output(self, file: str) -> str:
        configuration, _, rest = file.removeprefix(self._bazel_out).partition("/")
        if configuration.endswith(self._suffix) and rest.startswith("bin/"):
            place = self._folder / f"bazel-{rest}"
        else:
            place = self._folder / "bazel-out" / configuration / rest
        real = os.path.realpath(file)
        if not Path(real).is_relative_to(os.path.realpath(self._bazel_out)):
            # Bazel links to a prebuilt library, in a folder that programs search.
            _remove(place)
            place.parent.mkdir(parents=True, exist_ok=True)
            place.symlink_to(real)
        elif os.path.isdir(real):
            files = {f.relative_to(real) for f in Path(real).rglob("*") if f.is_file()}
            if place.is_dir():
                for old in [f for f in place.rglob("*") if f.is_file()]:
                    if old.relative_to(place) not in files:
                        old.unlink()
            place.mkdir(parents=True, exist_ok=True)
            for each in files:
                self._copy(Path(real, each).resolve(), place / each)
        else:
            self._copy(Path(real), place)
        return str(place)

    def _copy(self, file: Path, place: Path) -> None:
        self._check_processor(file)
        self.names.add(str(place.relative_to(self._folder)))
        if _state(file) != _state(place):
            self.has_changed = True
            place.parent.mkdir(parents=True, exist_ok=True)
            _remove(place)
            shutil.copy2(file, place)

    def _check_processor(self, file: Path) -> None:
        """Code for a third processor is data, such as a kernel for a GPU."""
        is_wrong = (
            self._platform.emulator and programs.processor_of(file) == programs.HERE
        )
        if is_wrong and programs.HERE and not programs.is_named(file, HOST_TOOLS):
            raise UserError(
                f"{file} was built for {elf.describe(programs.HERE)}, and would stand "
                f"in for {self._platform.name}'s. A rule forces its platform or its "
                'compiler, or gives a test a tool with cfg = "exec"; leave the targets '
                "that have it out with --target=-LABEL"
            )

    def take_runfiles(self, manifest: str, runfile: str) -> str:
        """Returns the tree's path in the side's folder. `runfile` is the program's."""
        entries = read_manifest(self._execution_root / manifest)
        links = {name: self.take(target) for name, target in entries.items()}
        name = f"bazel-bin/{runfile.replace('../', 'external/', 1)}.runfiles"
        link_all(self._folder / name, links)
        return name

    def link_programs(self, tests: set[str]) -> None:
        """All but those whose names are among `tests`."""
        by_name = collections.defaultdict(list)
        for file in (self._folder / name for name in self.names):
            is_program = os.access(file, os.X_OK) and programs.processor_of(file)
            if is_program and ".so" not in file.suffixes and file.name not in tests:
                by_name[file.name].append(str(file))
        links = {name: files[0] for name, files in by_name.items() if len(files) == 1}
        link_all(self._folder / BIN, links)
