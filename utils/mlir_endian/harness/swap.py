"""Swaps the tools and libraries that a suite's config names for a platform's."""

from __future__ import annotations

import contextlib
import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from . import scratch
from .launcher_folder import LauncherFolder


def _files_in(text: str) -> set[Path]:
    """The existing files that a substitution names."""
    words = {text, *re.findall(r"/[^\s\"',;=]+", text)}
    with contextlib.suppress(ValueError):
        words.update(shlex.split(text))
    return {Path(w) for w in words if os.path.isabs(w) and os.path.isfile(w)}


def swap_tools(
    config: Any, folders: list[LauncherFolder], tool_dirs: Sequence[str]
) -> None:
    """Points the config's substitutions and PATH at the platform's files."""
    libraries = folders[0].libraries

    def stand_in(file: Path) -> Path | None:
        if scratch.root() in file.parents:
            return None
        if ".so" in file.suffixes:
            library = libraries and libraries / file.name
            return library if library and library.is_file() else None
        if not os.access(file, os.X_OK):
            return None
        for reference in folders[1:]:
            reference.adopt(file)
        return folders[0].adopt(file)

    def is_tool_folder(text: str) -> bool:
        folder = Path(text)
        if not (folder.is_absolute() and os.path.isdir(folder)):
            return False
        return scratch.root() not in folder.parents and any(folder.glob("*-opt"))

    def swap(text: Any) -> Any:
        if not isinstance(text, str):
            return text
        if is_tool_folder(text):
            for each in folders:
                each.adopt_folder(Path(text))
            return str(folders[0].bin) + "/" * text.endswith("/")
        for file in sorted(_files_in(text), reverse=True):
            if new := stand_in(file):
                text = text.replace(shlex.quote(str(file)), str(new))
                text = text.replace(str(file), str(new))
        return text

    # A suite names this machine's tools on purpose through %reference-.
    config.substitutions = [
        (key, text if key == "%reference-" else swap(text))
        for key, text in config.substitutions
    ]
    path: list[str] = [
        *tool_dirs,
        *config.environment.get("PATH", "").split(os.pathsep),
    ]
    ambient = os.environ.get("PATH", "").split(os.pathsep)
    for entry in filter(None, path):
        # Of the system's many programs, only the likes of mlir-opt matter.
        patterns = ("*-opt", "*-translate") if entry in ambient else ("*",)
        for file in (f for pattern in patterns for f in Path(entry).glob(pattern)):
            if file.is_file():
                stand_in(file.absolute())
    launchers = str(folders[0].bin)
    config.environment["PATH"] = os.pathsep.join(
        [launchers, *(entry for entry in path if entry != launchers)]
    )
