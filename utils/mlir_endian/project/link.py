"""Stands before the linker in a project's build, and adds the repairs to MLIR."""

from __future__ import annotations

import os
import re
import sys
from pathlib import Path

from ..errors import UserError
from ..platform.arguments import expand_response_files

#: Ours, in the folder of a build's libraries.
ARCHIVES = ("libMLIREndianLink.a", "libMLIREndian.a")

#: While this variable is set, nothing is added.
LEAVE_ALONE = "MLIR_ENDIAN_LEAVE_LINKS_ALONE"

#: MLIR's core: static, shared by itself, or shared with all the rest.
_CORE = re.compile(r"libMLIRIR\.a|libMLIR(IR)?\.so[.\w]*")


def needed(ours: Path) -> list[str]:
    """The libraries of MLIR that our archives call, though the project may not."""
    return (ours / "MLIREndianLink.txt").read_text().split()


def version(ours: Path) -> int:
    """Changes with our archives."""
    archives = [ours / name for name in ARCHIVES]
    if not all(map(os.path.isfile, archives)):
        raise UserError(f"{archives[0]} is missing; build it first")
    return max(archive.stat().st_mtime_ns for archive in archives)


def additions(words: list[str], ours: Path) -> list[str]:
    """What to put at the end of the link `words`. `ours` has our archives."""
    core = next((Path(w) for w in words if _CORE.fullmatch(os.path.basename(w))), None)
    if core is None or LEAVE_ALONE in os.environ:
        return []
    archives = [ours / name for name in ARCHIVES]
    if not all(map(os.path.exists, archives)):
        sys.exit(f"{archives[0]} is missing; run 'mlir-endian build' to make it")
    beneath = needed(ours)
    output = dict(zip(words, words[1:])).get("-o", "")
    if Path(output).name.partition(".")[0].removeprefix("lib") in beneath:
        return []
    wrapped = set(re.findall(rb"\0__wrap_(\w+)", archives[0].read_bytes()))
    options = []
    if core.suffix == ".a":
        more = [core.with_name(f"lib{name}.a") for name in beneath]
        more += (Path(w) for w in words if os.path.basename(w).startswith("libLLVM"))
    else:
        names = [*beneath, "LLVM", "LLVMSupport"]
        more = [core, *(core.with_name(f"lib{name}.so") for name in names)]
        # MLIR calls this itself, out of the linker's reach, so it needs the jump.
        wrapped = {name for name in wrapped if b"convertEndian" not in name}
        if "-shared" not in words:
            options.append("-Wl,--undefined=mlirEndianFindsContexts")
    options += (f"-Wl,--wrap={name.decode()}" for name in sorted(wrapped))
    libraries = [str(file) for file in archives + more if file.exists()]
    return [*options, "-Wl,--start-group", *libraries, "-Wl,--end-group", "-ldl"]


def main(ours: str, _version: str, *command: str) -> None:
    """`_version` changes with our archives, so that the build links anew."""
    added = additions(expand_response_files(command), Path(ours))
    try:
        os.execvp(command[0], [*command, *added])
    except OSError as error:
        sys.exit(f"{command[0]}: {error.strerror}")
