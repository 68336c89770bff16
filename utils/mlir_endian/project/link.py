"""Stands before the linker in a project's build, and adds the repairs to MLIR."""

from __future__ import annotations

import os
import re
import subprocess
import sys
from pathlib import Path

from ..errors import UserError
from ..platform import elf
from ..platform.arguments import expand_response_files

#: Ours, in the folder of a build's libraries.
ARCHIVES = ("libMLIREndianLink.a", "libMLIREndian.a")

#: While this variable is set, nothing is added.
LEAVE_ALONE = "MLIR_ENDIAN_LEAVE_LINKS_ALONE"

#: MLIR's core: static, shared by itself, or shared with all the rest.
_CORE = re.compile(r"libMLIRIR\.a|libMLIR(IR)?\.so[.\w]*")

LTO_PROBLEM = (
    "MLIR is compiled for link-time optimization, which takes its calls out of the "
    "reach of the repairs; build it without LLVM_ENABLE_LTO, "
    "CMAKE_INTERPROCEDURAL_OPTIMIZATION and -flto"
)

#: In an archive: a section of GCC's intermediate code, and a member that is LLVM's.
_LTO_SIGNS = (b"\0.gnu.lto_", b"`\nBC\xc0\xde")

#: How an archive, a thin archive and LLVM's bitcode start.
_STATIC_MAGIC = (b"!<arch>", b"!<thin>", b"BC\xc0\xde")


def _fact(our_libraries: Path, key: str) -> str:
    """One of the things that the build of our archives knows about its MLIR."""
    lines = (our_libraries / "MLIREndianLink.txt").read_text().splitlines()
    return dict(line.split("=", 1) for line in lines)[key]


def needed(our_libraries: Path) -> list[str]:
    """The libraries of MLIR that our archives call, though the project may not."""
    return _fact(our_libraries, "needed").split(";")


def _is_static_input(file: Path) -> bool:
    """Whether `file` is an object or an archive."""
    if not os.path.isfile(file):
        return False
    with file.open("rb") as stream:
        start = stream.read(18)
    if start.startswith(b"\x7fELF"):
        return start[16:] in (b"\0\1", b"\1\0")
    return start.startswith(_STATIC_MAGIC)


def _static_inputs(words: list[str]) -> set[Path]:
    """The objects and archives that the link `words` names, by path or with -l."""
    parts: list[str] = []
    for word in words:
        parts += word.split(",") if word.startswith("-Wl,") else [word]
    folders: list[Path] = []
    names: list[str] = []
    for part, following in zip(parts, [*parts[1:], ""]):
        value = part[2:] or following
        if part.startswith("-L"):
            folders.append(Path(value))
        elif part.startswith("-l"):
            names.append(value[1:] if value.startswith(":") else f"lib{value}.a")
    files = {*map(Path, parts), *(f / name for f in folders for name in names)}
    return set(filter(_is_static_input, files))


def _may_touch_blobs(words: list[str], core: Path, our_libraries: Path) -> bool:
    """Whether the link may have code, other than MLIR's and ours, for blobs' bytes."""
    upstream = _fact(our_libraries, "upstream_libraries").split(";")
    cleared = [core.with_name(f"lib{name}.a") for name in upstream]
    cleared += our_libraries.glob("libMLIREndian*.a")
    inputs = {file.resolve() for file in _static_inputs(words)}
    inputs -= {file.resolve() for file in cleared}
    if not inputs:
        return False
    command = ["nm", "--quiet", "--no-sort", "--portability", *map(str, inputs)]
    try:
        listing = subprocess.run(command, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return True
    # nm only warns of an object that it cannot see into. Its plugins do so on stdout.
    if listing.stderr or b"bfd plugin:" in listing.stdout:
        return True
    return bool(re.search(_fact(our_libraries, "blob_names").encode(), listing.stdout))


def version(our_libraries: Path) -> int:
    """Changes with our archives."""
    archives = [our_libraries / name for name in ARCHIVES]
    if not all(map(os.path.isfile, archives)):
        raise UserError(f"{archives[0]} is missing; build it first")
    return max(archive.stat().st_mtime_ns for archive in archives)


def additions(words: list[str], our_libraries: Path) -> list[str]:
    """What to put at the end of the link `words`. `our_libraries` has our archives."""
    core = next((Path(w) for w in words if _CORE.fullmatch(os.path.basename(w))), None)
    if core is None or LEAVE_ALONE in os.environ:
        return []
    archives = [our_libraries / name for name in ARCHIVES]
    if not all(map(os.path.exists, archives)):
        sys.exit(f"{archives[0]} is missing; run 'mlir-endian build' to make it")
    beneath = needed(our_libraries)
    output = dict(zip(words, words[1:])).get("-o", "")
    if Path(output).name.partition(".")[0].removeprefix("lib") in beneath:
        return []
    wrapped = set(re.findall(rb"\0__wrap_(\w+)", archives[0].read_bytes()))
    options = []
    if core.suffix == ".a":
        if any(elf.section_contains(core, "", sign) for sign in _LTO_SIGNS):
            sys.exit(f"{core}: {LTO_PROBLEM}")
        more = [core.with_name(f"lib{name}.a") for name in beneath]
        more += (Path(w) for w in words if os.path.basename(w).startswith("libLLVM"))
    else:
        names = [*beneath, "LLVM", "LLVMSupport"]
        more = [core, *(core.with_name(f"lib{name}.so") for name in names)]
        # MLIR calls this itself, out of the linker's reach, so it needs the jump.
        wrapped = {name for name in wrapped if b"convertEndian" not in name}
        if "-shared" not in words:
            options.append("-Wl,--undefined=mlirEndianFindsContexts")
    if not _may_touch_blobs(words, core, our_libraries):
        options.append("-Wl,--undefined=mlirEndianNoBlobCode")
    options += (f"-Wl,--wrap={name.decode()}" for name in sorted(wrapped))
    libraries = [str(file) for file in archives + more if file.exists()]
    return [*options, "-Wl,--start-group", *libraries, "-Wl,--end-group", "-ldl"]


def main(our_libraries: str, _version: str, *command: str) -> None:
    """`_version` changes with our archives, so that the build links anew."""
    added = additions(expand_response_files(command), Path(our_libraries))
    try:
        os.execvp(command[0], [*command, *added])
    except OSError as error:
        sys.exit(f"{command[0]}: {error.strerror}")
