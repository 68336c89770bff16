"""The record that makes two build folders a pair, whose tests may be compared.

It lies in the target's folder. The reference's has a link to it, unless that
folder is the user's own, which we leave alone. Then the link is in the cache.
"""

from __future__ import annotations

import dataclasses
import json
import os
import zlib
from pathlib import Path

from .. import whole_file
from ..errors import UserError
from . import description, locations

RECORD = description.IN_FOLDER.with_name("pair.json")

_BUILD_AGAIN = "run your 'mlir-endian build' command again"


def link_in_cache(reference: Path) -> Path:
    name = f"{zlib.crc32(os.fsencode(reference)):08x}.json"
    return locations.cache_root() / "references" / name


@dataclasses.dataclass(frozen=True)
class Pair:
    #: The real paths of the two build folders.
    target: Path
    reference: Path
    #: The command that builds both, for a shell in any folder.
    command: str
    #: When the present build started, in nanoseconds. None once it has succeeded.
    unfinished_since: int | None
    #: What the last build that succeeded left, by its path in the two folders.
    products: dict[str, str]

    @classmethod
    def read(cls, folder: Path) -> Pair | None:
        """The record of either folder. None if it has none that is about it."""
        file = folder / RECORD
        if not os.path.lexists(file):
            file = link_in_cache(folder)
        try:
            fields = json.loads(file.read_bytes())
            pair = cls(
                Path(fields["target"]),
                Path(fields["reference"]),
                fields["command"],
                fields["unfinished_since"],
                dict(fields["products"]),
            )
        except (OSError, ValueError, LookupError, TypeError):
            return None
        # A folder may have been moved or copied.
        return pair if folder in pair.folders else None

    def write(self) -> None:
        text = json.dumps(dataclasses.asdict(self), default=str, indent=1)
        whole_file.write(self.target / RECORD, text.encode())

    @property
    def folders(self) -> tuple[Path, Path]:
        return self.target, self.reference

    def stamp(self, name: str) -> str:
        """Changes whenever either folder's file of that name is written."""
        stamps = []
        for folder in self.folders:
            try:
                status = os.stat(os.path.join(folder, name))
            except OSError:
                stamps.append("absent")
            else:
                stamps.append(f"{status.st_size}@{status.st_mtime_ns}")
        return " ".join(stamps)

    def changed_products(self) -> list[str]:
        return [name for name, old in self.products.items() if self.stamp(name) != old]

    def require_unchanged(self) -> None:
        """After a build by hand, the two sides may have come from other sources."""
        if changed := self.changed_products():
            raise UserError(
                f"'{changed[0]}' in {self.target} or {self.reference} has changed "
                f"since they were built as a pair; run: {self.command}"
            )


def require_finished(folder: Path) -> Pair:
    """The pair that a build folder belongs to."""
    pair = Pair.read(folder)
    if pair is None:
        raise UserError(
            f"{folder} has no record of a finished build, as after a move or an "
            f"upgrade of mlir-endian; {_BUILD_AGAIN}"
        )
    if pair.unfinished_since is not None:
        raise UserError(
            f"the last build of {folder} has not finished; run: {pair.command}"
        )
    return pair


def is_build_folder(folder: Path) -> bool:
    """Whether `mlir-endian build` has worked in it, with success or without."""
    if os.path.lexists(folder / RECORD) or Pair.read(folder):
        return True
    file = folder / description.IN_FOLDER
    return os.path.isfile(file) and "build_dir" in description.read(file)


def _splits(path: str | Path) -> list[tuple[Path, Path]]:
    """Each real folder above `path`, with the way down from it.

    A link may lead into a build folder, and one in a build folder may lead out.
    """
    spellings = (Path(os.path.realpath(path)), Path(os.path.abspath(path)))
    return [
        (Path(os.path.realpath(folder)), spelling.relative_to(folder))
        for spelling in spellings
        for folder in (spelling, *spelling.parents)
    ]


def folder_around(path: str | Path) -> Path | None:
    """The real path of the build folder that `path` is in. `path` need not exist."""
    return next((f for f, _ in _splits(path) if is_build_folder(f)), None)


def within(path: str | Path, *folders: Path) -> Path | None:
    """`path` as seen from the one of the real `folders` that it is in."""
    return next((below for f, below in _splits(path) if f in folders), None)
