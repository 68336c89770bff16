"""Finds the shared libraries that an ELF file loads, without starting it."""

from __future__ import annotations

import dataclasses
import functools
import os
import re
from collections.abc import Iterator
from pathlib import Path

from . import elf

_ORIGIN = re.compile(r"\$\{?ORIGIN\}?")

# A platform has a hundred programs, which load the same few libraries.
_dependencies = functools.cache(elf.dependencies)


@dataclasses.dataclass(frozen=True)
class SearchPath:
    """Where a loader looks, besides the run paths of the files themselves."""

    #: The folders of LD_LIBRARY_PATH.
    listed: tuple[str, ...] = ()
    #: Each absolute folder of those and of a run path is also tried below these.
    roots: tuple[Path, ...] = ()
    #: The system's folders, which come last.
    defaults: tuple[Path, ...] = ()


@dataclasses.dataclass(frozen=True)
class Loaded:
    #: The real paths of the file itself, and then of its libraries.
    images: list[Path]
    #: The real path for each name that was asked for, or None if it is missing.
    by_name: dict[str, Path | None]
    #: The run paths of all of `images`, and then the listed folders.
    folders: tuple[str, ...]

    @property
    def missing(self) -> list[str]:
        return [name for name, file in self.by_name.items() if file is None]

    @property
    def rivals(self) -> list[str]:
        """The paths at which a new file could take the place of a library."""
        return [os.path.join(f, name) for f in self.folders for name in self.by_name]


def _folders(path: SearchPath, run_paths: tuple[str, ...]) -> Iterator[Path]:
    for folder in map(Path, (*run_paths, *path.listed)):
        yield folder
        if folder.is_absolute():
            yield from (root.joinpath(*folder.parts[1:]) for root in path.roots)
    yield from path.defaults


@functools.cache
def _find(
    name: str, path: SearchPath, run_paths: tuple[str, ...], processor: bytes | None
) -> Path | None:
    folders = [Path()] if "/" in name else _folders(path, run_paths)
    # A run path may lead into the home of whoever built the program.
    files = filter(os.path.isfile, (folder / name for folder in folders))
    return next((f.resolve() for f in files if elf.processor_of(f) == processor), None)


def search(file: Path, path: SearchPath) -> Loaded:
    """Those that its libraries load are included."""
    processor = elf.processor_of(file)
    images = [file.resolve()]
    by_name: dict[str, Path | None] = {}
    run_paths: tuple[str, ...] = ()
    for image in images:
        needs = _dependencies(image)
        origin = str(image.parent)
        run_paths += tuple(origin.join(_ORIGIN.split(f)) for f in needs.folders if f)
        for name in needs.libraries:
            if name not in by_name:
                by_name[name] = library = _find(name, path, run_paths, processor)
                if library:
                    images.append(library)
    return Loaded(images, by_name, (*dict.fromkeys(run_paths), *path.listed))
