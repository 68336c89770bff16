"""Tells which MLIR a program or a platform has, without starting anything."""

from __future__ import annotations

import contextlib
import functools
import re
from pathlib import Path

from ..errors import UserError
from . import elf, programs
from .platforms import Platform

_LIBRARY = re.compile(r"lib(?:MLIR|LLVM)\w*(?:\.so\.|-)(\d\d)(?:\.|git)")
#: The versions whose bytecode writer holds a text such as "MLIR19.1.7".
_WITH_BYTECODE = range(16, 40)


@functools.cache
def of_program(program: Path) -> int | None:
    """The major version, by the libraries that it names or else by its own text."""
    if programs.processor_of(program) is None:
        return None
    with contextlib.suppress(OSError):
        names = elf.dependencies(program).libraries
        found = {int(match[1]) for match in map(_LIBRARY.match, names) if match} or {
            version
            for version in _WITH_BYTECODE
            if elf.section_contains(program, ".rodata", b"MLIR%d." % version)
        }
        if len(found) == 1:
            return found.pop()
    return None


@functools.cache
def of_platform(platform: Platform) -> int | None:
    """The major version of its mlir-opt, or else of the first tool that shows one."""
    for name in ("mlir-opt", "*"):
        files = (f for folder in platform.tool_dirs for f in sorted(folder.glob(name)))
        if version := next(filter(None, map(of_program, files)), None):
            return version
    return None


def of_package(folder: Path) -> str | None:
    """The whole version, such as 19.1.7, given the folder of LLVMConfig.cmake."""
    file = folder / "LLVMConfig.cmake"
    text = file.read_text(errors="replace") if file.is_file() else ""
    match = re.search(r'set\(LLVM_PACKAGE_VERSION "?([^")]+)', text)
    return match[1] if match else None


def require_one_release(target: Platform, reference: Platform) -> None:
    """Refuses two point releases. Two major versions are compared only on purpose."""
    on_target, on_reference = (
        side.library_dir and of_package(side.library_dir / "cmake" / "llvm")
        for side in (target, reference)
    )
    if not on_target or not on_reference or on_target == on_reference:
        return
    if on_target.partition(".")[0] == on_reference.partition(".")[0]:
        raise UserError(
            f"'{target.name}' has MLIR {on_target} but '{reference.name}' has "
            f"{on_reference}, so they would differ in more than byte order; set both "
            "up again from the same release"
        )
