"""Tells what the programs that a test calls are, without running them."""

from __future__ import annotations

import contextlib
import dataclasses
import enum
import functools
import os
import shutil
from pathlib import Path

from .. import programs, tools
from ..errors import UserError
from ..platforms import Platform
from .declarations import Declarations

_RUNNERS = ("mlir-cpu-runner", "mlir-runner")
#: Upstream's tools that `run` and `lit` give the plugin, or have relinked.
_REPAIRED = (
    "mlir-opt",
    "mlir-translate",
    "mlir-reduce",
    "mlir-query",
    "mlir-lsp-server",
    *_RUNNERS,
)


class Role(enum.Enum):
    #: Reads and writes IR, and runs none of it.
    TOOL = enum.auto()
    #: Handles text or files, whatever its arguments, and holds no IR.
    FILTER = enum.auto()
    RUNNER = enum.auto()
    UNKNOWN = enum.auto()


@dataclasses.dataclass(frozen=True)
class Tool:
    name: str
    role: Role
    is_upstream: bool = False
    #: Whether the harness would run it with the repairs, or it has no use for them.
    is_repaired: bool = False


def _is_script(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(2) == b"#!"


@dataclasses.dataclass(frozen=True)
class Toolset:
    """Where a suite finds its programs."""

    platform: Platform | None = None
    search_path: str | None = None
    #: Folders whose programs start the platform's tools of the same names.
    launchers: tuple[Path, ...] = ()

    def identify(self, word: str, declared: Declarations) -> Tool:
        name = Path(word).name.removesuffix(".exe")
        may_be_upstream, has_repairs = _examine(self, word)
        is_repaired = has_repairs or (may_be_upstream and name in _REPAIRED)
        for role in (Role.TOOL, Role.FILTER):
            entry = declared.find(f"understood {role.name.lower()}", name)
            if entry and (may_be_upstream or not entry.is_upstream):
                is_repaired |= role is Role.FILTER
                return Tool(name, role, entry.is_upstream, is_repaired)
        role = Role.RUNNER if may_be_upstream and name in _RUNNERS else Role.UNKNOWN
        return Tool(name, role, is_repaired=is_repaired)


@functools.cache
def _examine(toolset: Toolset, word: str) -> tuple[bool, bool]:
    """Whether a program may be upstream's of its name, and takes the repairs."""
    platform, path = toolset.platform, Path(word)
    own = [*platform.tool_dirs, *platform.host_tool_dirs] if platform else []
    is_name = path.name == word or path.parent in toolset.launchers
    file = None if is_name else path
    if is_name and platform:
        with contextlib.suppress(UserError):
            file = tools.find(platform, path.name)
    if file is None:
        folders = (toolset.search_path or os.environ.get("PATH", "")).split(os.pathsep)
        others = [folder for folder in folders if Path(folder) not in toolset.launchers]
        found = shutil.which(path.name, path=os.pathsep.join(others))
        if found is None:
            return True, False
        file = Path(found)
    try:
        if _is_script(file):
            return False, False
        has_repairs = False
        if platform and path.name not in _REPAIRED:
            traits = programs.examine(platform, file)
            has_repairs = traits.has_static_library or bool(traits.plugin_option)
    except (OSError, ValueError):
        return False, False
    return is_name or path.parent in own, has_repairs
