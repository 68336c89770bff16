"""Tells what a program is from its content and its libraries', never its name."""

from __future__ import annotations

import contextlib
import dataclasses
import fnmatch
import functools
import os
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from . import elf, libraries
from .platforms import Platform

#: The value of `mlirEndianLinkedMarker`, in code that has the static library.
_LINKED_MARKER = b"mlir-endian is linked into this tool"

#: The names of the operations that every MLIR context registers.
_BUILTIN_OPS = (b"builtin.module", b"builtin.unrealized_conversion_cast")

_CONTEXT_SYMBOL = b"_ZN4mlir11MLIRContext"
_OPT_MAIN_SYMBOL = b"_ZN4mlir11MlirOptMain"

#: A file in which none of these occurs neither holds MLIR nor calls it.
SIGNS_OF_MLIR = (_CONTEXT_SYMBOL, _BUILTIN_OPS[0])


@dataclasses.dataclass(frozen=True)
class Traits:
    contains_mlir: bool = False
    has_static_library: bool = False
    #: The option through which it takes a plugin that can reach its MLIR.
    plugin_option: str | None = None
    #: A library that was not found, and so may contain anything.
    missing_library: str | None = None


@functools.cache
def _holds(file: Path, section: str, text: bytes) -> bool:
    return elf.section_contains(file, section, text)


def processor_of(file: Path) -> bytes | None:
    """As `elf.processor_of`, but None also for what is no readable file."""
    try:
        return elf.processor_of(file) if file.is_file() else None
    except OSError:
        return None


#: The processor of this machine, if its programs are ELF files.
HERE = processor_of(Path(sys.executable))


@functools.cache
def platform_processor(platform: Platform) -> bytes | None:
    """The processor of a platform's programs, if it has any to tell by."""
    files = [platform.plugin] if platform.endian_prefix else []
    files += [folder / "mlir-opt" for folder in platform.tool_dirs]
    files += [file for folder in platform.tool_dirs for file in folder.glob("*")]
    return next(filter(None, map(processor_of, files)), None)


def is_script(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(2) == b"#!"


def is_program(file: str) -> bool:
    """Whether `file` is an ELF file or a script."""
    with contextlib.suppress(OSError), open(file, "rb") as stream:
        return stream.read(4).startswith((b"\x7fELF", b"#!"))
    return False


@functools.cache
def _any_of(patterns: tuple[str, ...]) -> re.Pattern[str]:
    whole = (os.path.realpath(each) if "/" in each else each for each in patterns)
    return re.compile("|".join(map(fnmatch.translate, whole)))


def is_named(file: Path, patterns: Iterable[str]) -> bool:
    """Whether one of the shell's `patterns` fits the file's name or its path."""
    if not (patterns := tuple(patterns)):
        return False
    names = [file.name, str(file)]
    if os.path.islink(file) or any("/" in each for each in patterns):
        names.append(os.path.realpath(file))
    return any(map(_any_of(patterns).match, names))


def _system_folders(platform: Platform, root: Path) -> Iterator[Path]:
    cpu = platform.triple.split("-")[0]
    for parent in (root / "usr" / "local", root / "usr", root):
        yield from sorted(parent.glob(f"lib/{cpu}-*"))
        yield from (parent / "lib64", parent / "lib")


def roots(platform: Platform) -> list[Path]:
    """Where an absolute path may lead: qemu tries its own root first."""
    words = platform.emulator
    chosen = [value for option, value in zip(words, words[1:]) if option == "-L"]
    chosen.append(os.environ.get("QEMU_LD_PREFIX", ""))
    return [*map(Path, filter(None, chosen)), Path("/")]


@functools.cache
def _search_path(platform: Platform, listed: str) -> libraries.SearchPath:
    defaults = [f for root in roots(platform) for f in _system_folders(platform, root)]
    if platform.library_dir:
        defaults.append(platform.library_dir)
    folders = filter(None, listed.split(os.pathsep))
    return libraries.SearchPath(tuple(folders), tuple(roots(platform)), tuple(defaults))


def loaded_by(
    platform: Platform, program: Path, library_path: str | None = None
) -> libraries.Loaded:
    """`library_path` is the program's LD_LIBRARY_PATH, if that is not ours."""
    if library_path is None:
        library_path = os.environ.get("LD_LIBRARY_PATH", "")
    return libraries.search(program, _search_path(platform, library_path))


def _plugin_option(program: Path) -> str | None:
    # Linking MLIR's shared library, which has these options, does not enable them.
    if _holds(program, ".dynstr", _OPT_MAIN_SYMBOL):
        return "--load-pass-plugin"
    if _holds(program, ".dynstr", _CONTEXT_SYMBOL):
        for option in ("load-pass-plugin", "load-dialect-plugin"):
            if _holds(program, ".rodata", option.encode()):
                return f"--{option}"
    return None


def has_mlir(image: Path) -> bool:
    """Whether one ELF file holds MLIR or calls it."""
    return _holds(image, ".dynstr", _CONTEXT_SYMBOL) or all(
        _holds(image, ".rodata", name) for name in _BUILTIN_OPS
    )


def is_python(program: Path) -> bool:
    return _holds(program, ".dynstr", b"Py_BytesMain")


def uses_google_benchmark(file: Path) -> bool:
    return bool(processor_of(file)) and (
        _holds(file, ".dynstr", b"_ZN9benchmark")
        or _holds(file, ".rodata", b"--benchmark_filter")
    )


def examine(platform: Platform, program: Path) -> Traits:
    """What an ELF program is. Any other file has none of the traits."""
    if elf.processor_of(program) is None:
        return Traits()
    loaded = loaded_by(platform, program)
    with_mlir = [image for image in loaded.images if has_mlir(image)]
    return Traits(
        contains_mlir=bool(with_mlir),
        has_static_library=any(_holds(i, ".rodata", _LINKED_MARKER) for i in with_mlir),
        plugin_option=_plugin_option(loaded.images[0]),
        missing_library=next(iter(loaded.missing), None),
    )
