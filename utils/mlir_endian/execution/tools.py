"""Works out the command that runs a tool on a platform."""

from __future__ import annotations

import dataclasses
import os
import re
import shutil
from pathlib import Path

from ..errors import UserError
from ..platform import elf, locations, pair, programs
from ..platform.platforms import Platform
from ..tensorflow import graph_route

#: A tool carries on without a plugin that fails to load. This option changes
#: nothing, but only the plugin knows it, so such a tool stops.
PLUGIN_PROOF = "--endian-blob-input=little"

#: Makes the tools that run or export LLVM IR legalize its bitcasts first.
LEGALIZE_VARIABLE = "MLIR_ENDIAN_LEGALIZE_BITCAST"

#: Makes Python one of each platform's tools.
PYTHON_VARIABLE = "MLIR_ENDIAN_PLATFORM_PYTHON"

_LIBRARY_NAME = re.compile(r"""/[\w+-]+\.so[.\d]*(?![^\s,'"])""")
_SEPARATOR = re.compile(r"""[\s=,'"]""")
_CALLS_BY_PATH = re.compile(rb'^\s*(?:exec\s+)?(?!exec\s)\S*[/$].*"\$@"', re.M)


class MissingLibraryError(UserError):
    """A program cannot be judged, unless another environment finds its library."""


@dataclasses.dataclass(frozen=True)
class Command:
    """A command line that lacks only the user's arguments."""

    #: The platform's emulator, or its loader.
    emulator: tuple[str, ...]
    program: Path
    flags: tuple[str, ...] = ()
    #: Variables to add to the environment.
    env: dict[str, str] = dataclasses.field(default_factory=dict)
    #: A program of this machine that prepares the input and then runs the rest.
    route: tuple[str, ...] = ()

    @property
    def argv(self) -> list[str]:
        return [*self.route, *self.emulator, str(self.program), *self.flags]


def python_dir(platform: Platform) -> Path:
    return (platform.sysroot or locations.cache_root()) / "usr" / "libexec" / "python"


def tool_dirs(platform: Platform) -> list[Path]:
    own = [platform.endian_file("bin")] if platform.endian_prefix else []
    if os.environ.get(PYTHON_VARIABLE):
        own.append(python_dir(platform))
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


def _own_library(platform: Platform, spelling: str) -> str:
    given, processor = Path(spelling), programs.machine_of(platform)
    places = []
    # Both platforms then spell the path alike, however it was given.
    if platform.build_dir and (other := pair.folder_around(given)):
        places.append(platform.build_dir / (pair.within(given, other) or ""))
    if platform.library_dir and programs.machine(given) != processor:
        places.append(platform.library_dir / given.name)
    own = (p for p in places if processor and programs.machine(p) == processor)
    return str(next(own, spelling))


def _last_path(text: str) -> str:
    """The path at the end of `text`. It has a space only if such a file exists."""
    endings = [text, *(text[each.end() :] for each in _SEPARATOR.finditer(text))]
    return next(filter(os.path.isfile, endings), endings[-1])


def own_libraries(platform: Platform, text: str) -> str:
    """Puts the platform's libraries and plugins in place of another processor's."""
    result = ""
    while name := _LIBRARY_NAME.search(text):
        start, text = text[: name.end()], text[name.end() :]
        given = _last_path(start)
        result += start.removesuffix(given) + _own_library(platform, given)
    return result + text


def wrong_processor(program: Path, platform: Platform) -> str:
    """Advice for a program that `platform` cannot run."""
    built_for = elf.describe(elf.machine(program) or b"")
    return (
        f"{program} was built for {built_for}, but platform '{platform.name}' is "
        f"{platform.triple}; choose a platform for {built_for}, or build the tool "
        f"with 'mlir-endian build --platform {platform.name}'"
    )


def is_wrapper(platform: Platform, program: Path) -> bool:
    """Whether `program` is no ELF file, but hands options to a tool like mlir-opt."""
    if elf.machine(program) or not program.stem.endswith("-opt"):
        return False
    if not programs.is_script(program):
        return True
    # A tool that is called by name has a launcher, as any must under an emulator.
    return not platform.emulator and bool(_CALLS_BY_PATH.search(program.read_bytes()))


def _find_relinked(platform: Platform, program: Path) -> Path | None:
    """The build's copy of `program`, which differs by the repairs alone."""
    if platform.endian_prefix is None:
        return None
    by_digest = {}
    for record in platform.endian_file("libexec", "mlir-endian").glob("*.stock"):
        digest, _, path = record.read_text(encoding="utf-8").strip().partition(" ")
        if (copy := record.with_suffix("")).is_file():
            if (record.parent / path).resolve() == program.resolve():
                return copy
            by_digest[digest] = copy
    import hashlib

    return by_digest.get(hashlib.sha256(program.read_bytes()).hexdigest())


def _plugin_flags(platform: Platform, option: str) -> tuple[str, ...]:
    if not platform.plugin.is_file():
        raise UserError(f"{platform.plugin} is missing; build it first")
    return f"{option}={platform.plugin}", PLUGIN_PROOF


def command(platform: Platform, tool: str, *, stock: bool = False) -> Command:
    """How to run `tool`: with byte order repaired or, if `stock`, as it came."""
    found = _repaired_command(platform, tool, stock)
    if platform.blob_memory:
        # Unlike an option, this also reaches a tool that parses its own arguments.
        found.env["MLIR_ENDIAN_BLOB_MEMORY"] = platform.blob_memory
    return found


def _repaired_command(platform: Platform, tool: str, stock: bool) -> Command:
    program = find(platform, tool)
    processor, own = elf.machine(program), programs.machine_of(platform)
    if processor and own and processor != own:
        raise UserError(wrong_processor(program, platform))
    # No emulator runs a script. The tools that it calls are on its PATH.
    emulator = () if programs.is_script(program) else platform.emulator
    if emulator and not shutil.which(emulator[0]):
        raise UserError(
            f"platform '{platform.name}' needs the emulator '{emulator[0]}', which "
            "is not installed; 'mlir-endian doctor' says more"
        )
    if not emulator and not os.access(program, os.X_OK):
        raise UserError(f"{program} is not executable")
    if platform.loader and not emulator and processor:
        emulator = (str(platform.loader),)
    traits = programs.examine(platform, program)
    if stock:
        is_stock = traits.contains_mlir and not traits.has_static_library
        env = {} if is_stock else {"MLIR_ENDIAN_STOCK": "1"}
        return Command(emulator, program, env=env)
    if route := graph_route.prefix(platform, program):
        option = None if traits.has_static_library else traits.plugin_option
        flags = _plugin_flags(platform, option) if option else ()
        return Command(emulator, program, flags, route=route)
    # Windows has no plugins. Its tools have the static library, or nothing.
    if traits.has_static_library or program.suffix == ".exe":
        return Command(emulator, program)
    option = traits.plugin_option
    if is_wrapper(platform, program):
        option = "--load-pass-plugin"
    if option:
        return Command(emulator, program, _plugin_flags(platform, option))
    if platform.byte_order != "big":
        # Both sides of a comparison have to export the same IR.
        legalizes = traits.contains_mlir and os.environ.get(LEGALIZE_VARIABLE)
        return Command(
            emulator, (legalizes and _find_relinked(platform, program)) or program
        )
    if traits.contains_mlir:
        if copy := _find_relinked(platform, program):
            return Command(emulator, copy)
        raise UserError(
            f"{program} contains MLIR, but cannot load the plugin and has no repaired "
            "copy, so it could print wrong values; build it with 'mlir-endian build', "
            "link it with the MLIREndian library, or use --stock"
        )
    if traits.missing_library:
        raise MissingLibraryError(
            f"{program} loads {traits.missing_library}, which was not found and may "
            "contain MLIR; put its folder in LD_LIBRARY_PATH, or use --stock"
        )
    return Command(emulator, program)
