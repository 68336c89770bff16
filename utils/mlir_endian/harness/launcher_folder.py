"""A folder of launchers through which RUN lines reach a platform's tools."""

from __future__ import annotations

import contextlib
import dataclasses
import os
import shlex
import shutil
import sys
from pathlib import Path

from .. import elf, locations, programs, tools
from ..errors import UserError
from ..platforms import Platform
from . import launchers, scratch
from .warm import WarmServers

#: These only check or cut up text, so they run on this machine, unemulated.
_HOST_TOOLS = ("FileCheck", "count", "not", "split-file")
_HOST_SUFFIXES = ("-tblgen", "-ods-yaml-gen", "-pdll", "-pdll-lsp-server", "-to-irdl")

_COMMAND = locations.SOURCE_ROOT / "utils" / "mlir-endian"
_RECORDER = Path(__file__).with_name("record.sh")


def _list_programs(folders: list[Path]) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for folder in folders:
        for file in folder.glob("*"):
            # Windows keeps libraries and debug files among its programs.
            if file.is_file() and (file.suffix == ".exe" or not launchers.SUFFIX):
                found.setdefault(file.name.removesuffix(".exe"), file)
    found.pop("mlir-endian", None)
    return found


def _is_script(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(2) == b"#!"


class LauncherFolder:
    """`bin` has each tool as the run wants it, and `stock` without the plugin."""

    def __init__(
        self, platform: Platform, *, stock: bool, warm: bool, record: bool
    ) -> None:
        if record and launchers.SUFFIX:
            raise UserError("--compare needs a POSIX shell; on Windows, use WSL")
        self.platform = platform
        self.root = scratch.new_folder(platform.name)
        self.bin = self.root / "bin"
        self.stock_bin = self.root / "stock"
        self.bin.mkdir()
        self.stock_bin.mkdir()
        self.libraries = platform.library_dir and scratch.plain_path(
            platform.library_dir
        )
        #: The tools that belong to the platform, as opposed to this machine.
        self.files: dict[str, Path | None] = {}
        self.stock = stock
        self.servers = WarmServers(platform, self.root) if warm else None
        self._record = record

        for name, file in _list_programs(list(platform.host_tool_dirs)).items():
            if name in _HOST_TOOLS or name.endswith(_HOST_SUFFIXES):
                launchers.write(self.bin, name, [str(file)])
        for name, file in _list_programs(tools.tool_dirs(platform)).items():
            is_for_host = name in _HOST_TOOLS or name.endswith(_HOST_SUFFIXES)
            if not self._has(name) and not (is_for_host and platform.emulator):
                self._add(name, file)
        if not self._has("FileCheck") and not shutil.which("FileCheck"):
            raise UserError(
                f"cannot find FileCheck; set host_tool_dirs in {platform.file}"
            )

    def adopt(self, file: Path) -> Path | None:
        """The launcher that stands in for a tool of the suite's own build."""
        name = file.name.removesuffix(".exe")
        if not self._has(name):
            machine = elf.machine(file)
            is_foreign = machine is not None and machine != self._machine()
            has_mlir = programs.examine(self.platform, file).contains_mlir
            if is_foreign and (tools.handles_ir(name) or has_mlir):
                # Running it as it is would test the wrong platform.
                self._add(name, None)
            elif not is_foreign and (
                (machine and self.platform.emulator)
                or tools.handles_ir(name)
                or has_mlir
            ):
                self._add(name, file)
            else:
                return None
        return launchers.file(self.bin, name)

    def adopt_folder(self, folder: Path) -> None:
        """Makes `bin` stand in for a whole folder of the suite's own build."""
        for file in folder.iterdir():
            is_program = file.is_file() and os.access(file, os.X_OK)
            if not (is_program and self.adopt(file)) and not self._has(file.name):
                with contextlib.suppress(FileExistsError):
                    (self.bin / file.name).symlink_to(file)

    def _has(self, name: str) -> bool:
        return launchers.file(self.bin, name).exists()

    def _machine(self) -> bytes | None:
        plugin = self.platform.endian_prefix and self.platform.plugin
        if plugin and plugin.is_file():
            return elf.machine(plugin)
        return elf.machine(tools.find(self.platform, "mlir-opt"))

    def _add(self, name: str, file: Path | None) -> None:
        self.files[name] = file
        platform = self.platform
        if file and _is_script(file) and not tools.handles_ir(name):
            # No emulator runs a script. The tools that it calls are on its PATH.
            platform = dataclasses.replace(platform, emulator=())
        for folder, stock in ((self.bin, self.stock), (self.stock_bin, True)):
            try:
                command = tools.command(platform, str(file or name), stock=stock)
            except tools.MissingLibraryError:
                # The suite's LD_LIBRARY_PATH may find it, so ask again in each test.
                run = (str(_COMMAND), "run", f"--platform={platform.file}", str(file))
                command = tools.Command((), Path(sys.executable), run)
            except UserError as error:
                # Only the tests that use this tool are to fail.
                launchers.write(folder, name, launchers.failing(str(error)))
                continue
            argv = command.argv
            if self.servers and name not in _HOST_TOOLS:
                argv = self.servers.wrap(command)
            if command.env:
                argv = ["env", *(f"{k}={v}" for k, v in command.env.items()), *argv]
            if self._record and name not in _HOST_TOOLS:
                argv = ["/bin/sh", str(_RECORDER), name, shlex.join(argv)]
            launchers.write(folder, name, argv)
