"""Works out the command that runs a tool on a platform."""

from __future__ import annotations

import dataclasses
import json
import os
import re
import shutil
from pathlib import Path

from ..errors import UserError
from ..options import Options
from ..platform import elf, locations, pair, platforms, programs
from ..platform.platforms import Platform
from . import launchers

#: A tool carries on without a plugin that fails to load. This option changes
#: nothing, but only the plugin knows it, so such a tool stops.
PLUGIN_PROOF = "--endian-blob-input=little"

#: The tools that TensorFlow's and LiteRT's own tests give their graphs to.
GRAPH_TOOLS = ("tf-mlir-translate", "tf_tfl_translate", "tfg-translate")

_LIBRARY_NAME = re.compile(r"""/[\w+-]+\.so[.\d]*(?![^\s,'"])""")
_SEPARATOR = re.compile(r"""[\s=,'"]""")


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


def find_python(platform: Platform) -> Path | None:
    """The platform's own Python, if it has one. A tree gets one with LLVM's tools."""
    folders = list(platform.tool_dirs)
    if platform.emulator and platform.sysroot:
        folders.append(platform.sysroot / "usr" / "bin")
    files = (folder / "python3" for folder in folders)
    return next((file for file in files if programs.processor_of(file)), None)


def with_options(platform: Platform, options: Options) -> Platform:
    """The platform, as far as the options change its description."""
    folders = list(platform.tool_dirs)
    if options.platform_python:
        folders.append(python_dir(platform))
    return dataclasses.replace(
        platform,
        tool_dirs=tuple(dict.fromkeys(folders)),
        host_tools=tuple(dict.fromkeys(platform.host_tools + options.host_tools)),
        blob_memory=options.blob_memory or platform.blob_memory,
    )


def tool_dirs(platform: Platform) -> list[Path]:
    own = [platform.endian_file("bin")] if platform.endian_prefix else []
    return [*platform.tool_dirs, *own]


def find_emulator(platform: Platform) -> str:
    if found := shutil.which(platform.emulator[0]):
        return found
    raise UserError(
        f"'{platform.emulator[0]}' is not installed, and platform '{platform.name}' "
        "needs that emulator"
    )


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
    if tool in ("python", "python3") and (python := find_python(platform)):
        return python
    raise UserError(
        f"platform '{platform.name}' has no tool '{tool}' in "
        f"{', '.join(map(str, folders)) or 'its empty tool_dirs'}"
    )


def _own_library(platform: Platform, spelling: str) -> str:
    given, processor = Path(spelling), programs.platform_processor(platform)
    places = []
    # Both platforms then spell the path alike, however it was given.
    if platform.build_dir and (other := pair.folder_around(given)):
        places.append(platform.build_dir / (pair.within(given, other) or ""))
    if platform.library_dir and programs.processor_of(given) != processor:
        places.append(platform.library_dir / given.name)
    own = (p for p in places if processor and programs.processor_of(p) == processor)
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
    built_for = elf.describe(elf.processor_of(program) or b"")
    return (
        f"{program} was built for {built_for}, but platform '{platform.name}' is "
        f"{platform.triple}; choose a platform for {built_for}, or build the tool "
        f"with 'mlir-endian build --platform {platform.name}'"
    )


def _is_opaque_opt(program: Path) -> bool:
    """Whether `program` seems to be like mlir-opt, in a format that we cannot read."""
    is_readable = elf.processor_of(program) or programs.is_script(program)
    return not is_readable and program.stem.endswith("-opt")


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


def takes_graphs(platform: Platform | None, name: str) -> bool:
    """Whether a tool reads TensorFlow's graphs with TensorFlow's own code."""
    names = (*GRAPH_TOOLS, *(platform.graph_tools if platform else ()))
    return name.removesuffix(".exe") in names


def find_graph_reader(platform: Platform) -> tuple[str, ...] | None:
    """The command for endian-translate. Every build of it reads a file alike."""
    found = platforms.find_built(platform, "bin", "endian-translate", may_emulate=True)
    return found and (*found[0].starter, str(found[1]))


def _graph_route(
    platform: Platform, program: Path, traits: programs.Traits
) -> tuple[str, ...]:
    """The program that prepares a tool's graphs, and then starts the tool."""
    if (reader := find_graph_reader(platform)) is None:
        raise UserError(
            f"{program.name} needs endian-translate to prepare its graphs, but no "
            "build has one; run 'mlir-endian setup native', or use --stock"
        )
    is_repaired = traits.has_static_library or traits.plugin_option
    settings = {
        "program": str(program),
        "reader": reader,
        "has_stock_mlir": traits.contains_mlir and not is_repaired,
    }
    route = launchers.calling_by_name("mlir_endian.tensorflow.route", "main")
    return *route, json.dumps(settings)


def _starter(platform: Platform, program: Path) -> tuple[str, ...]:
    """The words that go before `program`. Raises UserError if it cannot start."""
    processor, own = elf.processor_of(program), programs.platform_processor(platform)
    if processor and own and processor != own:
        raise UserError(wrong_processor(program, platform))
    if platform.emulator and not programs.is_script(program):
        return find_emulator(platform), *platform.emulator[1:]
    if not os.access(program, os.X_OK):
        raise UserError(f"{program} is not executable")
    return (str(platform.loader),) if platform.loader and processor else ()


def _repaired_program(
    platform: Platform, program: Path, traits: programs.Traits, options: Options
) -> Path:
    """What to run for a program that takes no plugin and lacks the static library."""
    if platform.byte_order != "big":
        # Both sides of a comparison have to export the same IR.
        if traits.contains_mlir and options.legalize_bitcast:
            return _find_relinked(platform, program) or program
        return program
    if traits.contains_mlir:
        if copy := _find_relinked(platform, program):
            return copy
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
    return program


def command(platform: Platform, tool: str, options: Options) -> Command:
    """How to run `tool`: with the repairs or, with `options.stock`, as it came."""
    platform = with_options(platform, options)
    program = find(platform, tool)
    starter, traits = _starter(platform, program), programs.examine(platform, program)
    # Unlike a flag, a variable also reaches a tool that parses its own arguments.
    env = dataclasses.replace(
        options, blob_memory=platform.blob_memory
    ).to_environment()
    if options.platform_python:
        env["PYTHONDONTWRITEBYTECODE"] = "1"  # It would count as a test's output.
    if options.stock:
        if traits.has_static_library or not traits.contains_mlir:
            env["MLIR_ENDIAN_STOCK"] = "1"
        return Command(starter, program, env=env)

    route: tuple[str, ...] = ()
    if platform.byte_order == "big" and takes_graphs(platform, program.name):
        route = _graph_route(platform, program, traits)
    # Windows has no plugins, and needs no repairs.
    if traits.has_static_library or program.suffix == ".exe":
        return Command(starter, program, (), env, route)
    option = traits.plugin_option
    if _is_opaque_opt(program):
        option = "--load-pass-plugin"
    if option:
        return Command(starter, program, _plugin_flags(platform, option), env, route)
    if not route:
        program = _repaired_program(platform, program, traits, options)
    return Command(starter, program, (), env, route)
