"""Gives a tool copies in place of its files, and puts back what it does to them.

Nothing says which of a tool's paths are inputs, so any may turn out to be written.
"""

from __future__ import annotations

import os
import shutil
import stat
from collections.abc import Iterator, Mapping
from pathlib import Path


def file_state(path: str | Path) -> tuple[int, ...] | None:
    """What changes when `path` is written or replaced."""
    try:
        status = os.lstat(path)
    except (OSError, ValueError):
        return None
    if stat.S_ISDIR(status.st_mode):
        return ()
    return status.st_ino, status.st_mtime_ns, status.st_size


def _entries(folder: Path) -> Iterator[Path]:
    """All below `folder`, parents first. No link is followed."""
    for parent, folders, files in os.walk(folder):
        yield from (Path(parent, name) for name in folders + files)


class Copies:
    """The temporary copies that one invocation of a tool gets."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        #: For each temporary folder, the user's folder that it replaces.
        self._origins: dict[Path, Path] = {}
        #: The state of each copy before the tool runs.
        self._states: dict[Path, tuple[int, ...] | None] = {}
        #: For the path of each copy, the path that the user gave.
        self._names: dict[bytes, bytes] = {}

    def is_empty(self) -> bool:
        return not self._names

    def _new_folder(self, origin: Path) -> Path:
        # The suffix keeps "1" from being a prefix of "10" in `restore_names`.
        folder = self._scratch / f"{len(self._origins)}.d"
        folder.mkdir()
        self._origins[folder] = origin
        return folder

    def _write(self, copy: Path, content: bytes) -> None:
        copy.write_bytes(content)
        # With so old a time, any write by the tool changes the state.
        os.utime(copy, (1, 1))
        self._states[copy] = file_state(copy)

    def add_file(self, path: str, content: bytes) -> str:
        """Returns the path of a file with `content`, and the same name as `path`."""
        copy = self._new_folder(Path(path).parent) / Path(path).name
        self._write(copy, content)
        self._names[os.fsencode(copy)] = os.fsencode(path)
        return str(copy)

    def add_folder(self, path: str, contents: Mapping[Path, bytes]) -> str:
        """Returns the path of a folder with `contents`, and links to all the rest."""
        origin = Path(path).absolute()
        copy = self._new_folder(origin)
        parents = {parent for file in contents for parent in file.parents}
        for parent in sorted(parents):
            (copy / parent).mkdir(exist_ok=True)
            for entry in (parent / name for name in os.listdir(origin / parent)):
                if entry in contents:
                    self._write(copy / entry, contents[entry])
                elif entry not in parents:
                    (copy / entry).symlink_to(origin / entry)
                    self._states[copy / entry] = file_state(copy / entry)
        name = path.rstrip("/")
        self._names[os.fsencode(copy)] = os.fsencode(name)
        return str(copy) + path[len(name) :]

    def restore_names(self, output: bytes) -> bytes:
        """Replaces the paths of the copies in text by those of the originals."""
        # In a binary format, a name of another length would move what follows it.
        if b"\0" in output:
            return output
        for copy, original in self._names.items():
            output = output.replace(copy, original)
        return output

    def restore_names_in(self, file: Path) -> None:
        written = file.read_bytes()
        if (restored := self.restore_names(written)) != written:
            file.write_bytes(restored)

    def put_back(self) -> list[Path]:
        """Applies the tool's changes to the originals, and returns those written."""
        written = []
        for folder, origin in self._origins.items():
            for copy in _entries(folder):
                if file_state(copy) == self._states.get(copy):
                    continue
                original = origin / copy.relative_to(folder)
                if copy.is_symlink():
                    original.unlink(missing_ok=True)
                    original.symlink_to(os.readlink(copy))
                elif copy.is_dir():
                    original.mkdir(exist_ok=True)
                else:
                    is_new = not original.exists()
                    original.write_bytes(self.restore_names(copy.read_bytes()))
                    if is_new:
                        shutil.copymode(copy, original)
                    written.append(original)
        self._remove_originals()
        return written

    def _remove_originals(self) -> None:
        """Removes each file whose copy the tool removed, such as a failed output."""
        for copy in self._states:
            folder = self._scratch / copy.relative_to(self._scratch).parts[0]
            original = self._origins[folder] / copy.relative_to(folder)
            if file_state(copy) is None and folder.is_dir() and original.is_file():
                original.unlink()
