"""Tells the recorder which programs are a platform's. See tools/record/Dispatch.cpp."""

from __future__ import annotations

import glob
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from ..platform import locations, programs
from ..platform.platforms import Platform
from . import scratch, tools

#: Starts the name of a link in our scratch folder. A config has asked for the programs
#: behind it to run on this machine.
PERMIT = "reference-"

#: The system's programs, which are not worth searching for MLIR, and the exceptions.
_UTILITIES = (
    *("/bin/*", "/sbin/*", "/usr/bin/*", "/usr/sbin/*"),
    *("/usr/libexec/*", "/usr/lib/gcc/*", "*/ld-linux*.so*", "*/ld64.so*"),
)
_NO_UTILITIES = ("*-opt*", "*-translate*")

#: The cross tools that stand in for these names, even if they are not installed.
#: This machine's own would make code for the wrong processor.
_CODE_MAKERS = {
    "as": "as",
    "c++": "g++",
    "cc": "gcc",
    "cpp": "cpp",
    "g++": "g++",
    "gcc": "gcc",
    "ld": "ld",
}


def permit(folder: str | Path) -> Path:
    """A link by way of which the programs of `folder` run on this machine."""
    if str(folder).startswith(f"{scratch.root()}/{PERMIT}"):
        return Path(folder)
    link = scratch.new_folder(PERMIT.rstrip("-")) / "bin"
    link.symlink_to(os.path.abspath(folder))
    return link


def gnu_triple(platform: Platform) -> str:
    """As in the names of Debian's compilers and folders of libraries."""
    return f"{platform.triple.partition('-')[0]}-linux-gnu"


def compiler_flags(platform: Platform) -> list[str]:
    """What makes a compiler take the platform's headers and libraries."""
    # A bundle's has no headers.
    if not (platform.sysroot and (platform.sysroot / "usr" / "include").is_dir()):
        return []
    # A compiler would take its own C and C++ libraries before the sysroot's.
    libraries = platform.sysroot / "usr" / "lib" / gnu_triple(platform)
    return [f"--sysroot={platform.sysroot}", f"-B{libraries}"]


def _toolchain(platform: Platform) -> Iterator[tuple[str, object]]:
    prefix = f"{gnu_triple(platform)}-"
    yield "triple", gnu_triple(platform)
    cross = {name: prefix + tool for name, tool in _CODE_MAKERS.items()}
    # A cache's folder of links may come first on PATH, so this is not the compiler.
    if linker := shutil.which(f"{prefix}ld"):
        for file in Path(linker).parent.glob(f"{prefix}*"):
            name = file.name.removeprefix(prefix)
            cross[name] = str(file)
            cross |= {k: str(file) for k, v in _CODE_MAKERS.items() if v == name}
    for name, tool in cross.items():
        yield f"cross {name}", tool
    yield from (("compiler-flag", flag) for flag in compiler_flags(platform))


def of(platform: Platform, recorder: Path) -> Iterator[tuple[str, object]]:
    """The fields of a machine's commands/rules. Most are the shell's patterns."""
    processor = programs.platform_processor(platform)
    if platform.emulator and processor and processor != programs.HERE:
        yield "foreign", processor.hex()
        yield from _toolchain(platform)
    if platform.sysroot:
        yield "sysroot", platform.sysroot
    for index, word in enumerate(platform.starter):
        yield "starter", word if index else shutil.which(word) or word
    for folder in filter(None, [*tools.tool_dirs(platform), platform.build_dir]):
        yield "own", f"{glob.escape(os.path.realpath(folder))}/*"
    for name in (*platform.host_tools, *locations.COMMAND_NAMES):
        yield "host-tool", os.path.realpath(name) if "/" in name else name
    yield "permitted", f"{scratch.root()}/{PERMIT}*"
    yield "permitted", recorder
    yield from (("python", name) for name in ("python", "python[23]", "python3.*[0-9]"))
    yield from (("utility", pattern) for pattern in _UTILITIES)
    yield from (("no-utility", pattern) for pattern in _NO_UTILITIES)
    yield from (("sign", os.fsdecode(sign)) for sign in programs.SIGNS_OF_MLIR)
