"""Sends commands to the workers of tools/warm, which keep qemu's translations."""

from __future__ import annotations

import contextlib
import hashlib
import os
from pathlib import Path

from .. import whole_file
from ..platform import elf, platforms, programs
from ..platform.platforms import Platform
from .tools import Command

#: A client whose keeper died under it creates a file with this suffix.
DEATH_SUFFIX = ".dead"

#: A worker keeps these open, and so translated. They do nothing until called.
_PLUGIN_PARTS = ("EndianCore.so", "EndianLowering.so", "EndianFormats.so")


class WarmServers:
    """One platform's workers. Clients start them, and they end with `folder`."""

    def __init__(self, platform: Platform, folder: Path) -> None:
        found = platforms.find_built(platform, "libexec", "mlir-endian", "warm-client")
        self.client = found[1] if found else None
        self._platform = platform
        self._folder = folder

    def wrap(self, command: Command) -> list[str]:
        """The command line that runs `command` warm, or cold if it cannot be."""
        if self.why_cold(command):
            return command.argv
        folder = self._make_folder(command)
        client = [str(self.client), str(folder), str(len(command.emulator))]
        return [*command.route, *client, *command.argv[len(command.route) :]]

    def why_cold(self, command: Command) -> str | None:
        """What keeps `command` from running warm, as far as is known by now."""
        if not self.client:
            return "it needs mlir-endian's native build"
        if not command.emulator or elf.processor_of(command.program) is None:
            return "it is not an emulated program"
        if not self._platform.endian_prefix or not self._library().is_file():
            return "this build has no EndianWarm.so"
        if "libc.so.6" not in elf.dependencies(command.program).libraries:
            return "it is not linked dynamically with glibc"
        if not self._is_slow_to_start(command.program):
            return "it does not contain MLIR, and is no tool of LLVM's"
        for refusal in self._folder_of(command).glob("*.cold"):
            return refusal.read_text(errors="replace").strip()
        return (
            "the parent process of its worker was killed"
            if self.has_died(command)
            else None
        )

    def has_died(self, command: Command) -> bool:
        return self._folder_of(command).with_suffix(DEATH_SUFFIX).exists()

    def has_worker(self, command: Command) -> bool:
        """Whether a worker has outlasted the last run of `command`."""
        return any(file.is_socket() for file in self._folder_of(command).glob("*"))

    def _is_slow_to_start(self, program: Path) -> bool:
        if programs.examine(self._platform, program).contains_mlir:
            return True
        libraries = elf.dependencies(program).libraries
        is_tool = program.parent in self._platform.tool_dirs
        return is_tool and any(name.startswith("libLLVM") for name in libraries)

    def _library(self) -> Path:
        return self._platform.endian_file("lib", "EndianWarm.so")

    def _folder_of(self, command: Command) -> Path:
        """A tool has the same workers with the plugin's flags and without."""
        words = [*command.emulator, command.program]
        digest = hashlib.sha256(ascii(words).encode()).hexdigest()
        return self._folder / f"warm-{digest[:12]}"

    def _make_folder(self, command: Command) -> Path:
        """Several processes may do so at one time."""
        folder, plugin = self._folder_of(command), self._platform.plugin
        folder.mkdir(exist_ok=True)
        with contextlib.suppress(FileExistsError):
            # LD_PRELOAD cannot name a path with a space.
            (folder / "worker.so").symlink_to(self._library().absolute())
        if any(flag.endswith(f"={plugin}") for flag in command.flags):
            opened = (plugin, *map(plugin.with_name, _PLUGIN_PARTS))
            whole_file.update(
                folder / "libraries", b"\0".join(map(os.fsencode, opened))
            )
        return folder
