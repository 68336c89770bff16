"""Finds a Bazel test's files, in a tree of links or through a manifest."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath

from ..errors import UserError

_ESCAPES = {"s": " ", "n": "\n", "b": "\\"}


def _unescape(text: str) -> str:
    return re.sub(r"\\([snb])", lambda match: _ESCAPES[match[1]], text)


def read_manifest(file: Path) -> dict[str, str]:
    """The file that each runfile is. An empty runfile has none."""
    entries = {}
    for line in file.read_text(encoding="utf-8", errors="surrogateescape").splitlines():
        # A leading space marks a line whose paths are escaped.
        name, _, target = line.removeprefix(" ").partition(" ")
        if line.startswith(" "):
            name, target = _unescape(name), _unescape(target)
        if PureWindowsPath(target).drive:
            target = target.replace("\\", "/")
        entries[name] = target
    return entries


def _missing(path: str) -> UserError:
    return UserError(f"the test's runfiles have no '{path}'; add it to the test's data")


class Runfiles:
    """Paths count from the workspace, and start with ../NAME/ in other repositories."""

    def __init__(self, environment: Mapping[str, str] = os.environ) -> None:
        for name in ("TEST_SRCDIR", "TEST_WORKSPACE", "TEST_TARGET"):
            if not environment.get(name):
                raise UserError(f"{name} is not set; run this under 'bazel test'")
        self._root = environment["TEST_SRCDIR"]
        self._workspace = environment["TEST_WORKSPACE"]
        self._target = environment["TEST_TARGET"]
        self._manifest = None
        has_tree = os.path.isdir(os.path.join(self._root, self._workspace))
        if environment.get("RUNFILES_MANIFEST_ONLY") == "1" or not has_tree:
            file = environment.get("RUNFILES_MANIFEST_FILE") or f"{self._root}/MANIFEST"
            self._manifest = read_manifest(Path(file))

    @property
    def package(self) -> str:
        """The folder of the test's BUILD file."""
        repository, _, rest = self._target.lstrip("@").partition("//")
        package = rest.partition(":")[0]
        return posixpath.normpath(
            f"../{repository}/{package}" if repository else package
        )

    def _name(self, path: str) -> str:
        return posixpath.normpath(f"{self._workspace}/{path}")

    def file(self, path: str) -> str:
        file = os.path.join(self._root, self._name(path))
        if self._manifest is not None and self._name(path) in self._manifest:
            return self._manifest[self._name(path)]
        if self._manifest is None and os.path.isfile(file):
            return file
        raise _missing(path)

    def platform(self, name: str) -> str:
        """A platform's name or absolute path as it is, or else its file here."""
        is_runfile = name.endswith(".ini") and not os.path.isabs(name)
        return self.file(name) if is_runfile else name

    def folders(self, path: str) -> list[str]:
        """Without a tree, a folder has two places: its sources, then its outputs."""
        name = self._name(path)
        if self._manifest is None:
            folder = os.path.join(self._root, name)
            found = [folder] if os.path.isdir(folder) else []
        else:
            places = {
                target.removesuffix(entry[len(name) :])
                for entry, target in self._manifest.items()
                if f"{entry}/".startswith(f"{name}/")
                and target.endswith(entry[len(name) :])
            }
            found = sorted(places, key=lambda place: ("/bazel-out/" in place, place))
        if not found:
            raise _missing(path)
        return found
