"""Builds the repairs against a workspace's own MLIR, and adds them to Bazel's links."""

from __future__ import annotations

import filecmp
import json
import re
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ... import whole_file
from ...errors import UserError
from ...execution import launchers
from ...platform import locations
from ...platform.arguments import expand_response_files
from ...platform.platforms import Platform
from .. import cmake, link, own_mlir
from ..steps import call, log_file
from .client import Bazel
from .toolchain import PACKAGE, Packages, Toolchain

#: What the repairs call besides the core, by the names of LLVM's Bazel overlay.
_LIBRARIES = ("AsmParser", "BytecodeReader", "Parser", "Pass", "TranslateLib")

#: Stands in for the package that a CMake build of MLIR has.
_CONFIG = """\
foreach(name IR {libraries})
  add_library(MLIR${{name}} INTERFACE IMPORTED)
endforeach()
set(LLVM_VERSION_MAJOR {major})
set(LLVM_ENABLE_ASSERTIONS {has_assertions})
set(LLVM_ENABLE_RTTI {has_rtti})
set(MLIR_INCLUDE_DIRS {includes})
"""


def launcher_for_platform(platform: Platform) -> list[str]:
    """For a workspace that compiles no MLIR. It may link the platform's."""
    if not platform.library_dir:
        return []
    ours = platform.endian_file("lib")
    settings = {"name": platform.name, "libraries": str(platform.library_dir)}
    return _launcher(ours, link.version(ours), settings)


def _launcher(ours: Path, version: int, settings: dict[str, Any]) -> list[str]:
    return [*launchers.calling(main), str(ours), str(version), json.dumps(settings)]


def _write_rule(packages: Packages, labels: Sequence[str]) -> None:
    if len(labels) > 1:
        raise UserError(
            f"the targets use more than one MLIR: {', '.join(labels)}; "
            "build those of one at a time"
        )
    package = labels[0].rpartition(":")[0]
    packages.write_package(
        "mlir",
        "describe.bzl%mlir",
        name="mlir",
        libraries=[labels[0], *(f"{package}:{name}" for name in _LIBRARIES)],
        headers=f"{package}:LLVMDialect",
        tblgen=f"{package}:mlir-tblgen",
    )


def _lasting_path(bazel: Bazel, execution_root: Path, path: str) -> Path:
    """The execution root has links only to the sources that the last build used."""
    if path.startswith("external/"):
        return execution_root.parents[1] / path
    return (execution_root if path.startswith("bazel-out/") else bazel.workspace) / path


def _write_package(
    folder: Path, compiler: Path, flags: Sequence[str], includes: Sequence[Path]
) -> None:
    header = ["-include", "llvm/Config/llvm-config.h", "-xc++", "/dev/null"]
    words = [*flags, *(f"-I{each}" for each in includes), "-E", "-dM", *header]
    macros = dict(
        re.findall(r"#define (\w+) (.*)", call([compiler, *words], quiet=True))
    )
    text = _CONFIG.format(
        libraries=" ".join(_LIBRARIES),
        major=macros["LLVM_VERSION_MAJOR"],
        has_assertions="NDEBUG" not in macros,
        has_rtti="__GXX_RTTI" in macros,
        includes=" ".join(f"[==[{each}]==]" for each in includes),
    )
    whole_file.update(folder / "MLIRConfig.cmake", text.encode())


def launcher_for_own(
    bazel: Bazel,
    toolchain: Toolchain,
    compiler: Path,
    labels: Sequence[str],
    folder: Path,
) -> list[str]:
    """Builds the MLIR that `labels` name, and then the repairs, in `folder`."""
    platform = toolchain.platform
    _write_rule(toolchain.packages, labels)
    purpose = f"build what the repairs need of {labels[0]}, as LLVM's overlay names it"
    report = bazel.run(purpose, "build", f"//{PACKAGE}/mlir")
    (mlir,) = report.descriptions()

    def place(path: str) -> Path:
        return _lasting_path(bazel, report.execution_root, path)

    link.refuse_lto(mlir["flags"])
    flags = [*mlir["flags"], *(f"-D{each}" for each in mlir["defines"]), "-w"]
    includes = [each for each in map(place, mlir["includes"]) if each.is_dir()]
    _write_package(folder / "package", compiler, flags, includes)
    build = cmake.Build(folder / "build", platform.name, log=log_file())
    settings = {
        **own_mlir.SETTINGS,
        **dict.fromkeys(("CMAKE_C_COMPILER", "CMAKE_CXX_COMPILER"), compiler),
        "CMAKE_BUILD_TYPE": "None",
        "CMAKE_CXX_FLAGS": shlex.join(flags),
        "CMAKE_SYSTEM_NAME": "Linux",
        "CMAKE_SYSTEM_PROCESSOR": platform.triple.partition("-")[0],
        "CMAKE_TRY_COMPILE_TARGET_TYPE": "STATIC_LIBRARY",
        "ENDIAN_HOST_LLVM_TOOLS_DIR": place(mlir["tblgen"]).parent,
        "MLIR_DIR": folder / "package",
    }
    build.configure(locations.SOURCE_ROOT, settings)
    build.build(["MLIREndian", "MLIREndianLink"])
    ours, archives = build.folder / "lib", list(map(place, mlir["archives"]))
    version = max(link.version(ours), *cmake.times_of(archives).values())
    return _launcher(
        ours, version, {"core": mlir["core"], "archives": list(map(str, archives))}
    )


def _prebuilt(words: list[str], ours: Path, settings: dict[str, Any]) -> list[str]:
    if not (core := link.find_core(words)):
        return []
    own = Path(settings["libraries"], core.name)
    if not (own.exists() and filecmp.cmp(core, own)):
        sys.exit(
            f"mlir-endian: error: {core.resolve()} is not the MLIR of platform "
            f"'{settings['name']}'; have the workspace select a prebuilt MLIR by "
            "processor, and give the one for s390x as --platform"
        )
    # Bazel knows nothing of the shared libraries that we add.
    return [*link.additions(words, ours, own), "-Xlinker", f"-rpath={own.parent}"]


def _own(words: list[str], ours: Path, settings: dict[str, Any]) -> list[str]:
    core, inputs = Path(settings["core"]), link.static_inputs(words)
    if core not in inputs:
        # A transition may have given it another folder, and other flags.
        below = Path(*core.parts[2:])
        if any(file.match(str(below)) for file in inputs):
            sys.exit(
                f"mlir-endian: error: a rule's transition builds {below} in another "
                "configuration than the repairs; leave this target out"
            )
        return link.imports(words, ours)
    others = {file for file in inputs if core.parent not in file.parents}
    archives = list(map(Path, settings["archives"]))
    added = link.static_additions(words, ours, archives, others)
    return [*link.exports(ours), *added] if "-shared" in words else added


def main(ours: str, _version: str, text: str, *command: str) -> None:
    """Stands before the linker. `_version` changes with all that it adds."""
    settings, words = json.loads(text), expand_response_files(command)
    add = _own if "core" in settings else _prebuilt
    link.become([*command, *add(words, Path(ours), settings)])
