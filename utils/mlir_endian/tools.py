"""Works out the command that runs a tool on a platform."""

from __future__ import annotations

import dataclasses
import os
import shutil
from pathlib import Path

from . import elf
from .errors import UserError
from .platforms import Platform

#: The value of `mlirEndianLinkedMarker`, in tools that have the static library.
_LINKED_MARKER = b"mlir-endian is linked into this tool"

#: Upstream tools that read IR but load no plugin.
RELINKED_TOOLS = ("mlir-translate", "mlir-cpu-runner", "mlir-runner")


@dataclasses.dataclass(frozen=True)
class Command:
    """A command line that lacks only the user's arguments."""

    emulator: tuple[str, ...]
    program: Path
    flags: tuple[str, ...] = ()
    #: Variables to add to the environment.
    env: dict[str, str] = dataclasses.field(default_factory=dict)

    @property
    def argv(self) -> list[str]:
        return [*self.emulator, str(self.program), *self.flags]


def tool_dirs(platform: Platform) -> list[Path]:
    own = [platform.endian_file("bin")] if platform.endian_prefix else []
    return [*platform.tool_dirs, *own]


def find(platform: Platform, tool: str) -> Path:
    """The file of a tool, given its name or its path."""
    if Path(tool).name != tool:
        if not Path(tool).is_file():
            raise UserError(f"no tool at '{tool}'")
        return Path(tool).absolute()
    folders = tool_dirs(platform)
    for folder in folders:
        for file in (folder / tool, folder / f"{tool}.exe"):
            if file.is_file():
                return file
    raise UserError(
        f"platform '{platform.name}' has no tool '{tool}' in "
        f"{', '.join(map(str, folders)) or 'its empty tool_dirs'}"
    )


def has_static_library(program: Path) -> bool:
    return elf.section_contains(program, ".rodata", _LINKED_MARKER)


def _loads_plugins(program: Path) -> bool:
    if not program.stem.endswith("-opt"):
        return False
    if program.stem == "mlir-opt" or elf.machine(program) is None:
        return True
    # A plugin needs MLIR's symbols, and the options that MlirOptMain adds.
    return elf.section_contains(program, ".dynstr", b"_ZN4mlir11MlirOptMain")


def handles_ir(name: str) -> bool:
    """Whether a tool's name says that it reads or writes IR."""
    return Path(name).stem.endswith(("-opt", "-translate", "-runner"))


def contains_mlir(program: Path) -> bool:
    """Whether a program, whatever its name, can read IR."""
    return elf.section_contains(
        program, ".rodata", b"builtin.module"
    ) or elf.section_contains(program, ".dynstr", b"_ZN4mlir11MLIRContext")


def _relinked(platform: Platform, program: Path) -> Path:
    """The build's copy of `program`, which differs by the static library alone."""
    copy = platform.endian_file("libexec", "mlir-endian", program.stem)
    record = copy.with_suffix(".stock")
    if copy.is_file() and record.is_file():
        digest, _, path = record.read_text(encoding="utf-8").strip().partition(" ")
        if Path(path).resolve() == program.resolve():
            return copy
        import hashlib

        if hashlib.sha256(program.read_bytes()).hexdigest() == digest:
            return copy
    if has_static_library(program):
        return program
    raise UserError(
        f"{program} loads no plugin and {platform.endian_prefix} has no repaired "
        "copy of it; build mlir-endian against that tool's MLIR_DIR, or use --stock"
    )


def command(platform: Platform, tool: str, *, stock: bool = False) -> Command:
    """How to run `tool`: with byte order repaired or, if `stock`, as it came."""
    program = find(platform, tool)
    emulator = platform.emulator
    if emulator and not shutil.which(emulator[0]):
        raise UserError(
            f"platform '{platform.name}' needs the emulator '{emulator[0]}', which "
            "is not installed; 'mlir-endian doctor' says more"
        )
    if not emulator and not os.access(program, os.X_OK):
        raise UserError(f"{program} is not executable")
    is_upstream = program.stem == "mlir-opt" or program.stem in RELINKED_TOOLS
    if stock:
        env = {} if is_upstream else {"MLIR_ENDIAN_STOCK": "1"}
        return Command(emulator, program, env=env)
    if program.suffix == ".exe":
        # Windows has no plugins. Its tools have the static library, or nothing.
        return Command(emulator, program)
    needs_repair = platform.byte_order == "big"
    if program.stem in RELINKED_TOOLS:
        return Command(
            emulator, _relinked(platform, program) if needs_repair else program
        )
    if not is_upstream and (
        not handles_ir(program.name) or has_static_library(program)
    ):
        return Command(emulator, program)
    if _loads_plugins(program):
        if not platform.plugin.is_file():
            raise UserError(f"{platform.plugin} is missing; build it first")
        return Command(emulator, program, (f"--load-pass-plugin={platform.plugin}",))
    if needs_repair and elf.machine(program):
        raise UserError(
            f"{program} cannot load the plugin, so it could print wrong values; "
            "link it with the MLIREndian library, or use --stock"
        )
    return Command(emulator, program)
