"""Swaps the tools and libraries that a suite's config names for a platform's."""

from __future__ import annotations

import contextlib
import functools
import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..execution import rules, scratch
from ..execution.machine import Machine
from ..platform import programs
from ..platform.platforms import Platform

#: Holds each program that a package manager installed, and few with MLIR.
_SYSTEM_FOLDER = re.compile(r"/(usr/)?s?bin")


def _programs_in(folder: Path) -> list[Path]:
    return [
        f for f in sorted(folder.glob("*")) if os.access(f, os.X_OK) and f.is_file()
    ]


@functools.cache
def _has_tools(platform: Platform, folder: Path) -> bool:
    return any(
        programs.examine(platform, file).contains_mlir
        for file in _programs_in(folder)
        if ".so" not in file.suffixes
    )


def _files_in(text: str) -> set[Path]:
    """The existing files that a substitution names."""
    words = {text, *re.findall(r"/[^\s\"',;=]+", text)}
    with contextlib.suppress(ValueError):
        words.update(shlex.split(text))
    return {Path(w) for w in words if os.path.isabs(w) and os.path.isfile(w)}


@functools.cache
def _permit(text: str) -> str:
    """`%reference-` starts this machine's tools on purpose, if it is their folder."""
    return f"{rules.permit(text)}/" if os.path.isdir(text) else text


def _stand_in(machines: Sequence[Machine], file: Path) -> Path | None:
    """The target's launcher or library that takes the place of `file`, if any."""
    target, *others = machines
    if scratch.root() in file.parents:
        return None
    if ".so" in file.suffixes:
        library = target.libraries and target.libraries / file.name
        return library if library and library.is_file() else None
    if not os.access(file, os.X_OK):
        return None
    for reference in others:
        reference.adopt(file)
    return target.adopt(file)


def _is_tool_folder(platform: Platform, text: str) -> bool:
    folder = Path(text)
    if not (folder.is_absolute() and os.path.isdir(folder)):
        return False
    if _SYSTEM_FOLDER.fullmatch(str(folder)) or folder.is_relative_to(scratch.root()):
        return False
    return _has_tools(platform, folder)


def _swap(machines: Sequence[Machine], text: Any) -> Any:
    """A substitution's value, with the target's files in it."""
    if not isinstance(text, str):
        return text
    target = machines[0]
    if _is_tool_folder(target.platform, text):
        for machine in machines:
            machine.adopt_folder(Path(text))
        return f"{target.bin}/" if text.endswith("/") else str(target.bin)
    for file in sorted(_files_in(text), reverse=True):
        if new := _stand_in(machines, file):
            text = text.replace(shlex.quote(str(file)), str(new))
            text = text.replace(str(file), str(new))
    return text


def swap_tools(config: Any, machines: list[Machine]) -> None:
    """Gives a launcher to each tool that the config's substitutions name.

    `machines` are the target, and the reference if there is one.
    """
    config.substitutions = [
        (key, _permit(text) if key == "%reference-" else _swap(machines, text))
        for key, text in config.substitutions
    ]
