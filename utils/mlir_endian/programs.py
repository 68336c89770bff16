"""Tells what a program is from its content and its libraries', never its name."""

from __future__ import annotations

import dataclasses
import functools
import os
import re
from collections.abc import Iterator
from pathlib import Path

from . import elf
from .platforms import Platform

#: The value of `mlirEndianLinkedMarker`, in code that has the static library.
_LINKED_MARKER = b"mlir-endian is linked into this tool"

#: The names of the operations that every MLIR context registers.
_BUILTIN_OPS = (b"builtin.module", b"builtin.unrealized_conversion_cast")

_CONTEXT_SYMBOL = b"_ZN4mlir11MLIRContext"
_OPT_MAIN_SYMBOL = b"_ZN4mlir11MlirOptMain"


@dataclasses.dataclass(frozen=True)
class Traits:
    contains_mlir: bool = False
    has_static_library: bool = False
    #: The option through which it takes a plugin that can reach its MLIR.
    plugin_option: str | None = None
    #: A library that was not found, and so may contain anything.
    missing_library: str | None = None


# A platform has a hundred programs, which load the same few libraries.
_dependencies = functools.cache(elf.dependencies)


@functools.cache
def _holds(file: Path, section: str, text: bytes) -> bool:
    return elf.section_contains(file, section, text)


def _system_folders(platform: Platform, root: Path) -> Iterator[Path]:
    cpu = platform.triple.split("-")[0]
    for parent in (root / "usr" / "local", root / "usr", root):
        yield from sorted(parent.glob(f"lib/{cpu}-*"))
        yield from (parent / "lib64", parent / "lib")


def _roots(platform: Platform) -> list[Path]:
    """Where an absolute path may lead: qemu tries its own root first."""
    words = platform.emulator
    chosen = [value for option, value in zip(words, words[1:]) if option == "-L"]
    chosen.append(os.environ.get("QEMU_LD_PREFIX", ""))
    return [*map(Path, filter(None, chosen)), Path("/")]


def _library_folders(platform: Platform, own: tuple[str, ...]) -> Iterator[Path]:
    listed = [*own, *os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)]
    for folder in map(Path, filter(None, listed)):
        yield folder
        if folder.is_absolute():
            yield from (root.joinpath(*folder.parts[1:]) for root in _roots(platform))
    for root in _roots(platform):
        yield from _system_folders(platform, root)
    if platform.library_dir:
        yield platform.library_dir


@functools.cache
def _find_library(
    platform: Platform, name: str, own_folders: tuple[str, ...], machine: bytes | None
) -> Path | None:
    folders = [Path()] if "/" in name else _library_folders(platform, own_folders)
    # A run path may lead into the home of whoever built the program.
    files = filter(os.path.isfile, (folder / name for folder in folders))
    return next((f.resolve() for f in files if elf.machine(f) == machine), None)


def _images(platform: Platform, program: Path) -> tuple[list[Path], list[str]]:
    """The program and the libraries that it loads, and those that are missing."""
    machine = elf.machine(program)
    images, missing = [program.resolve()], []
    seen: set[str] = set()
    own_folders: tuple[str, ...] = ()
    for image in images:
        needs = _dependencies(image)
        origin = str(image.parent).replace("\\", r"\\")
        own_folders += tuple(
            re.sub(r"\$\{?ORIGIN\}?", origin, f) for f in needs.folders
        )
        for name in (name for name in needs.libraries if name not in seen):
            seen.add(name)
            if library := _find_library(platform, name, own_folders, machine):
                images.append(library)
            else:
                missing.append(name)
    return images, missing


def _plugin_option(program: Path) -> str | None:
    # Linking MLIR's shared library, which has these options, does not enable them.
    if _holds(program, ".dynstr", _OPT_MAIN_SYMBOL):
        return "--load-pass-plugin"
    if _holds(program, ".dynstr", _CONTEXT_SYMBOL):
        for option in ("load-pass-plugin", "load-dialect-plugin"):
            if _holds(program, ".rodata", option.encode()):
                return f"--{option}"
    return None


def _has_mlir(image: Path) -> bool:
    return _holds(image, ".dynstr", _CONTEXT_SYMBOL) or all(
        _holds(image, ".rodata", name) for name in _BUILTIN_OPS
    )


def examine(platform: Platform, program: Path) -> Traits:
    """What an ELF program is. Any other file has none of the traits."""
    if elf.machine(program) is None:
        return Traits()
    images, missing = _images(platform, program)
    with_mlir = [image for image in images if _has_mlir(image)]
    return Traits(
        contains_mlir=bool(with_mlir),
        has_static_library=any(
            _holds(image, ".rodata", _LINKED_MARKER) for image in with_mlir
        ),
        plugin_option=_plugin_option(images[0]),
        missing_library=missing[0] if missing else None,
    )
