"""Mends what keeps CMake from using Debian's LLVM and MLIR from an unpacked tree."""

from __future__ import annotations

import os
import re
from pathlib import Path

from .. import whole_file

#: One of LLVM's CMake files, a pattern in it, and what to put in its place.
_CMAKE_EDITS = (
    # Targets name libz3.so and the like by their paths on Debian's builder.
    (
        "LLVMExports.cmake",
        rb'(?<=[";])(?=/usr/lib/[^/";]+-linux-)',
        b"${CMAKE_SYSROOT}",
    ),
    # These checks fail a project that has only C++ as its language.
    ("FindFFI.cmake", rb"DEFINED CMAKE_C_COMPILER\)", b"CMAKE_C_COMPILER_LOADED)"),
    ("FindLibEdit.cmake", rb"check_include_file\(histedit.h (\w+)\)", rb"set(\1 TRUE)"),
)

#: The line that makes CMake check for an imported program, and the program's name.
_PROGRAM_CHECK = re.compile(
    r'(list\(APPEND _cmake_import_check_files\S+ "\$\{_IMPORT_PREFIX\}/bin/([^"]+)" \))'
)


def _link_moved_libraries(root: Path) -> None:
    """Debian's MLIR 21 moved a library, and its CMake files look in the old place."""
    for link in root.glob("usr/lib/llvm-*/lib/*.so"):
        old = link.resolve()
        if not old.exists() and root.resolve() in old.parents:
            for new in root.resolve().glob(f"usr/lib/*-linux-*/{old.name}"):
                if new.exists() and old.parent.exists():
                    old.symlink_to(os.path.relpath(new, old.parent))


def edit_cmake_files(root: Path) -> None:
    """Leaves a file alone once it has been edited, so that no build starts again."""
    for name, pattern, replacement in _CMAKE_EDITS:
        for file in root.glob(f"usr/lib/llvm-*/lib/cmake/llvm/{name}"):
            text, count = re.subn(pattern, replacement, file.read_bytes())
            if count:
                whole_file.write(file, text)


def _drop_checks_for_absent_programs(root: Path) -> None:
    """MLIR 24's targets name a program that MLIR's packages do not have."""
    for file in root.glob("usr/lib/llvm-*/lib/cmake/mlir/MLIRTargets-*.cmake"):
        text = file.read_text()
        for check, name in _PROGRAM_CHECK.findall(text):
            if not (file.parents[3] / "bin" / name).exists():
                text = text.replace(check, "")
        file.write_text(text)


def apply(root: Path) -> None:
    """Makes all of the fixes in a tree that has just been unpacked."""
    _link_moved_libraries(root)
    _drop_checks_for_absent_programs(root)
    edit_cmake_files(root)
