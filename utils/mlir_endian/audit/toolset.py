"""Tells what the programs that a test calls are, without running them."""

from __future__ import annotations

import contextlib
import dataclasses
import enum
import functools
import os
import shutil
from pathlib import Path

from ..errors import UserError
from ..execution import tools
from ..options import Options
from ..platform import platforms, programs, versions
from ..platform.platforms import Platform
from .declarations import Declarations


class Repairs(enum.Enum):
    """How a program gets them under `run` and `lit`."""

    LOADED = enum.auto()
    RELINKED = enum.auto()
    NEEDLESS = enum.auto()
    UNKNOWN = enum.auto()


_RUNNERS = ("mlir-cpu-runner", "mlir-runner")
_RELINKED = (
    "mlir-translate",
    "mlir-reduce",
    "mlir-query",
    "mlir-lsp-server",
    *_RUNNERS,
)
_UPSTREAM = {"mlir-opt": Repairs.LOADED, **dict.fromkeys(_RELINKED, Repairs.RELINKED)}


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
    repairs: Repairs
    is_upstream: bool = False
    mlir_version: int | None = None


@functools.cache
def _native() -> Platform | None:
    try:
        return platforms.load("native")
    except UserError:
        return None


@dataclasses.dataclass(frozen=True)
class Toolset:
    """Where a suite finds its programs."""

    platform: Platform | None = None
    search_path: str | None = None
    #: Folders whose programs start the platform's tools of the same names.
    launchers: tuple[Path, ...] = ()

    @property
    def mlir_version(self) -> int | None:
        platform = self.platform or _native()
        return versions.of_platform(platform) if platform else None

    def takes_graphs(self, word: str) -> bool:
        """Whether the harness gives the program's graphs typed values."""
        is_routed = tools.takes_graphs(self.platform, Path(word).name)
        return is_routed and _is_launched(self, word)

    def identify(self, word: str, declared: Declarations) -> Tool:
        name = _name(word)
        may_be_upstream, repairs, file = _examine(self, word)
        for role in (Role.TOOL, Role.FILTER):
            entry = declared.find(f"understood {role.name.lower()}", name)
            if entry and (may_be_upstream or not entry.is_upstream):
                if role is Role.FILTER:
                    return Tool(name, role, Repairs.NEEDLESS, entry.is_upstream)
                # A project's tool may bring another MLIR than the platform's.
                own = versions.of_program(file) if file and self.platform else None
                version = own or self.mlir_version
                return Tool(name, role, repairs, entry.is_upstream, version)
        is_runner = may_be_upstream and name in _RUNNERS
        return Tool(name, Role.RUNNER if is_runner else Role.UNKNOWN, repairs)


def _name(word: str) -> str:
    return Path(word).name.removesuffix(".exe")


def _look_up(toolset: Toolset, name: str) -> Path | None:
    if toolset.platform:
        with contextlib.suppress(UserError):
            return tools.find(toolset.platform, name)
    path = toolset.search_path
    folders = os.get_exec_path(None if path is None else {"PATH": path})
    others = [folder for folder in folders if Path(folder) not in toolset.launchers]
    found = shutil.which(name, path=os.pathsep.join(others))
    return Path(found) if found else None


def _repairs(platform: Platform, file: Path, usual: Repairs) -> Repairs:
    traits = programs.examine(platform, file)
    if traits.has_static_library or traits.plugin_option:
        return Repairs.LOADED
    if usual is Repairs.RELINKED and traits.contains_mlir:
        # This raises for a program that needs a repaired copy, and has none.
        with contextlib.suppress(UserError):
            tools.command(platform, str(file), Options())
            return usual
    return Repairs.UNKNOWN


def _is_name(toolset: Toolset, word: str) -> bool:
    return Path(word).name == word or Path(word).parent in toolset.launchers


def _is_launched(toolset: Toolset, word: str) -> bool:
    """Whether `word` is the platform's tool of that name, and not just any file."""
    platform = toolset.platform
    own = [*platform.tool_dirs, *platform.host_tool_dirs] if platform else []
    return _is_name(toolset, word) or Path(word).parent in own


@functools.cache
def _examine(toolset: Toolset, word: str) -> tuple[bool, Repairs, Path | None]:
    """Whether a program may be upstream's of its name, its repairs and its file."""
    platform, path = toolset.platform, Path(word)
    is_name, may_be_upstream = _is_name(toolset, word), _is_launched(toolset, word)
    usual = _UPSTREAM.get(_name(word) if may_be_upstream else "", Repairs.UNKNOWN)
    try:
        file = _look_up(toolset, path.name) if is_name else path
        if file and programs.is_script(file):
            return False, Repairs.UNKNOWN, None
        repairs = _repairs(platform, file, usual) if platform and file else usual
    except (OSError, ValueError):
        return False, Repairs.UNKNOWN, None
    # A program that cannot be repaired as upstream's is has only borrowed its name.
    is_impostor = repairs is Repairs.UNKNOWN and usual is not Repairs.UNKNOWN
    return may_be_upstream and not is_impostor, repairs, file
