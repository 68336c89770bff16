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
from .toolchain import Toolchain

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
        self, toolchain: Toolchain, folder: Path, execution_root: Path
    ) -> None:
        self._platform, self._folder = toolchain.platform, folder
        self._execution_root = execution_root
        self._bazel_out = f"{execution_root}/bazel-out/"
        self._ending = f"-{toolchain.usual.mode}-{toolchain.suffix}"
        self._usual_configuration = ""
        # In the workspace, such a file would make a package, which //... would load.
        is_inside = folder.is_relative_to(toolchain.packages.workspace)
        self._unwanted = ("BUILD", "BUILD.bazel") if is_inside else ()
        self._places: dict[str, str] = {}
        #: The files that have been copied, by their paths in the side's folder.
        self.names: set[str] = set()
        #: Whether any of them was not there yet.
        self.has_changed = False
        #: The real paths of the sources that are programs of the wrong processor.
        self.host_programs: set[str] = set()

    def take(self, path: str) -> str:
        """Where a file of Bazel's is from now on. A source stays where it is."""
        if path and path not in self._places:
            file = place = os.path.join(self._execution_root, path)
            if file.startswith(self._bazel_out):
                place = str(self._take_output(file))
            if self._is_this_machines(Path(place)):
                self.host_programs.add(os.path.realpath(place))
            self._places[path] = place
        return self._places.get(path, "")

    def _place_of(self, file: str) -> Path:
        configuration, _, rest = file.removeprefix(self._bazel_out).partition("/")
        if configuration.endswith(self._ending) and not self._usual_configuration:
            self._usual_configuration = configuration
        if configuration == self._usual_configuration and rest.startswith("bin/"):
            return self._folder / f"bazel-{rest}"
        return self._folder / "bazel-out" / configuration / rest

    def _make_folder(self, folder: Path) -> None:
        """An earlier build may have left a file there, or a link into the sources."""
        if folder != self._folder:
            self._make_folder(folder.parent)
            if folder.is_symlink() or folder.is_file():
                folder.unlink()
            folder.mkdir(exist_ok=True)

    def _take_output(self, file: str) -> Path:
        place, real = self._place_of(file), Path(file).resolve()
        if not real.is_relative_to(os.path.realpath(self._bazel_out)):
            # Bazel links to a prebuilt library, in a folder that programs search.
            self._make_folder(place.parent)
            _remove(place)
            place.symlink_to(real)
        elif real.is_dir():
            self._make_folder(place)
            files = {f.relative_to(real) for f in real.rglob("*") if f.is_file()}
            for old in [f for f in place.rglob("*") if f.is_symlink() or f.is_file()]:
                if old.relative_to(place) not in files:
                    old.unlink()
            for each in files:
                self._copy((real / each).resolve(), place / each)
        else:
            self._copy(real, place)
        return place

    def _copy(self, file: Path, place: Path) -> None:
        if self._is_this_machines(file):
            raise UserError(
                f"{file} was built for {elf.describe(programs.HERE or b'')}, and would "
                f"stand in for {self._platform.name}'s. A rule forces its platform or "
                'its compiler, or gives a test a tool with cfg = "exec"; leave the '
                "targets that have it out with --target=-LABEL"
            )
        if place.name in self._unwanted:
            return
        self.names.add(str(place.relative_to(self._folder)))
        self._make_folder(place.parent)
        if _state(file) != _state(place):
            self.has_changed = True
            _remove(place)
            shutil.copy2(file, place)

    def _is_this_machines(self, file: Path) -> bool:
        """Code for a third processor is data, such as a kernel for a GPU."""
        if not self._platform.emulator or programs.is_named(file, HOST_TOOLS):
            return False
        return programs.processor_of(file) == programs.HERE

    def take_runfiles(self, manifest: str, runfile: str) -> str:
        """Returns the tree's path in the side's folder. `runfile` is the program's."""
        links = {
            name: self.take(target)
            for name, target in read_manifest(self._execution_root / manifest).items()
            if name.rpartition("/")[2] not in self._unwanted
        }
        tree = f"bazel-bin/{runfile.replace('../', 'external/', 1)}.runfiles"
        self._make_folder((self._folder / tree).parent)
        link_all(self._folder / tree, links)
        return tree

    def link_programs(self, tests: set[str]) -> None:
        """All but those whose names are among `tests`."""
        by_name = collections.defaultdict(list)
        for file in (self._folder / name for name in self.names):
            is_program = os.access(file, os.X_OK) and programs.processor_of(file)
            if is_program and ".so" not in file.suffixes and file.name not in tests:
                by_name[file.name].append(str(file))
        links = {name: files[0] for name, files in by_name.items() if len(files) == 1}
        link_all(self._folder / BIN, links)
