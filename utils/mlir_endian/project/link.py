"""Stands before the linker in a project's build, and adds the repairs to MLIR."""

from __future__ import annotations

import os
import re
import subprocess
import sys
from pathlib import Path

from ..errors import UserError
from ..platform import elf, programs
from ..platform.arguments import expand_response_files

#: Ours, in the folder of a build's libraries.
ARCHIVES = ("libMLIREndianLink.a", "libMLIREndian.a")

#: While this variable is set, nothing is added.
LEAVE_ALONE = "MLIR_ENDIAN_LEAVE_LINKS_ALONE"

#: MLIR's core: static, shared by itself, or shared with all the rest.
_CORE = re.compile(r"libMLIRIR\.a|libMLIR(IR)?\.so[.\w]*")

_LTO_PROBLEM = (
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


def refuse_lto(flags: list[str]) -> None:
    """`flags` are those that MLIR is compiled with."""
    if re.findall(r"(?<!\S)-f(?:no-)?lto\b", " ".join(flags))[-1:] == ["-flto"]:
        raise UserError(_LTO_PROBLEM)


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


def _inputs(words: list[str]) -> list[Path]:
    """The files that the link `words` may name, by path or with -l."""
    parts: list[str] = []
    for word in words:
        parts += word.split(",") if word.startswith("-Wl,") else [word]
    folders: list[Path] = []
    names: list[str] = []
    for part, following in zip(parts, [*parts[1:], ""]):
        value = part[2:] or following
        if part.startswith("-L"):
            folders.append(Path(value))
        elif part.startswith("-l:"):
            names.append(value[1:])
        elif part.startswith("-l"):
            names += [f"lib{value}.so", f"lib{value}.a"]
    return [*map(Path, parts), *(f / name for name in names for f in folders)]


def static_inputs(words: list[str]) -> set[Path]:
    """The objects and archives of a link."""
    return set(filter(_is_static_input, _inputs(words)))


def find_core(words: list[str]) -> Path | None:
    """The library of a link that has MLIR's core, as CMake names it."""
    files = (file for file in _inputs(words) if _CORE.fullmatch(file.name))
    return next((file for file in files if file.exists()), None)


def _may_touch_blobs(inputs: set[Path], our_libraries: Path) -> bool:
    """Whether those of `inputs` that are not ours may have code for blobs' bytes."""
    ours = {file.resolve() for file in our_libraries.glob("libMLIREndian*.a")}
    inputs = {file.resolve() for file in inputs} - ours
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


def _wrapped(our_libraries: Path) -> list[str]:
    """The functions of MLIR that our archives stand in for."""
    archive = our_libraries / ARCHIVES[0]
    if not archive.exists():
        sys.exit(f"{archive} is missing; run 'mlir-endian build' to make it")
    names = re.findall(rb"\0__wrap_(\w+)", archive.read_bytes())
    return sorted({name.decode() for name in names})


def _additions(
    our_libraries: Path, wrapped: list[str], beneath: list[Path], others: set[Path]
) -> list[str]:
    options = [f"-Wl,--wrap={name}" for name in wrapped]
    if not _may_touch_blobs(others, our_libraries):
        options.append("-Wl,--undefined=mlirEndianNoBlobCode")
    archives = [our_libraries / name for name in ARCHIVES]
    libraries = [str(file) for file in archives + beneath if file.exists()]
    return [*options, "-Wl,--start-group", *libraries, "-Wl,--end-group", "-ldl"]


def static_additions(
    words: list[str], our_libraries: Path, beneath: list[Path], others: set[Path]
) -> list[str]:
    """What to put at the end of the link `words`, which has a static MLIR.

    Our archives call those `beneath`. `others` are the inputs that are not MLIR's.
    """
    # In a library, the marker would speak for any tool that opened it.
    marks = [] if "-shared" in words else ["-Wl,--undefined=mlirEndianLinkedMarker"]
    return marks + _additions(our_libraries, _wrapped(our_libraries), beneath, others)


def additions(words: list[str], our_libraries: Path, core: Path) -> list[str]:
    """What to put at the end of the link `words`, for an MLIR that CMake has built."""
    wrapped, beneath = _wrapped(our_libraries), needed(our_libraries)
    output = dict(zip(words, words[1:])).get("-o", "")
    if Path(output).name.partition(".")[0].removeprefix("lib") in beneath:
        return []
    upstream = _fact(our_libraries, "upstream_libraries").split(";")
    cleared = {core.with_name(f"lib{name}.a").resolve() for name in upstream}
    others = {file.resolve() for file in static_inputs(words)} - cleared
    if core.suffix == ".a":
        if any(elf.section_contains(core, "", sign) for sign in _LTO_SIGNS):
            sys.exit(f"{core}: {_LTO_PROBLEM}")
        more = [core.with_name(f"lib{name}.a") for name in beneath]
        more += (Path(w) for w in words if os.path.basename(w).startswith("libLLVM"))
        return static_additions(words, our_libraries, more, others)
    names = [*beneath, "LLVM", "LLVMSupport"]
    more = [core, *(core.with_name(f"lib{name}.so") for name in names)]
    # MLIR calls this itself, out of the linker's reach, so it needs the jump.
    wrapped = [name for name in wrapped if "convertEndian" not in name]
    finds = [] if "-shared" in words else ["-Wl,--undefined=mlirEndianFindsContexts"]
    return [*finds, *_additions(our_libraries, wrapped, more, others)]


def exports(our_libraries: Path) -> list[str]:
    """Gives a shared library with MLIR the wrappers that its users will need."""
    # A program may have its own copy of the translations, and of their registry.
    names = (name for name in _wrapped(our_libraries) if "TranslateMain" not in name)
    return [f"-Wl,--undefined=__wrap_{name}" for name in names]


def imports(words: list[str], our_libraries: Path) -> list[str]:
    """For a link that may get its MLIR, and our wrappers, from such a library."""
    files = {
        f for f in _inputs(words) if ".so" in f.suffixes and programs.processor_of(f)
    }
    return [
        f"-Wl,--wrap={name}"
        for name in _wrapped(our_libraries)
        if any(
            elf.section_contains(f, ".dynstr", f"__wrap_{name}".encode()) for f in files
        )
    ]


def become(command: list[str]) -> None:
    try:
        os.execvp(command[0], command)
    except OSError as error:
        sys.exit(f"{command[0]}: {error.strerror}")


def main(our_libraries: str, _version: str, *command: str) -> None:
    """`_version` changes with our archives, so that the build links anew."""
    words = expand_response_files(command)
    core = None if LEAVE_ALONE in os.environ else find_core(words)
    become([*command, *(additions(words, Path(our_libraries), core) if core else ())])
