"""Builds the repairs for a project that builds its own MLIR."""

from __future__ import annotations

import dataclasses
import re
from pathlib import Path

from ..errors import UserError
from ..platform import locations, platforms
from ..platform.platforms import Platform
from . import cmake, link

#: Our build, inside the project's.
FOLDER = "mlir-endian"

#: How we are configured against any MLIR of a project's own.
SETTINGS = {
    "CMAKE_UNITY_BUILD": "ON",
    "CMAKE_UNITY_BUILD_BATCH_SIZE": 0,
    "ENDIAN_ENABLE_FORMATS": "OFF",
    "ENDIAN_INCLUDE_TESTS": "OFF",
}

#: The settings that decide whether our objects and the project's fit together.
_SHARED_SETTINGS = re.compile(
    r"CMAKE_(BUILD_TYPE|C(XX)?_(COMPILER(_ARG1|_LAUNCHER)?|FLAGS\w*)|\w+_LINKER_FLAGS)"
)


def is_built_by(build: cmake.Build) -> bool:
    return build.has_target("MLIRIR")


def tools_folder(build: cmake.Build) -> Path:
    for folder in build.program_folders("mlir-tblgen"):
        return folder
    if not build.has_target("mlir-tblgen"):
        raise UserError(f"{build.folder} builds MLIR, but has no target mlir-tblgen")
    # CMake describes the targets only of a build that we have configured.
    return Path(build.cache().get("LLVM_BINARY_DIR", build.folder), "bin")


def package_folder(build: cmake.Build) -> Path:
    """That is in the top build folder, even if LLVM's lies further down."""
    for file in build.folder.glob("lib*/cmake/mlir/MLIRConfig.cmake"):
        return file.parent
    raise UserError(f"{build.folder} builds MLIR, but has no MLIRConfig.cmake")


def version() -> int:
    """Changes with our sources. A change of MLIR links everything anew by itself."""
    files = (locations.SOURCE_ROOT / "plugin").rglob("*")
    return max(file.stat().st_mtime_ns for file in files)


def _header_targets(build: cmake.Build) -> list[str]:
    """mlir-headers leaves out some generated headers, such as those of attributes."""
    names = ["intrinsics_gen", "mlir-headers"]
    for name, folder in build.target_folders().items():
        if name.endswith("IncGen") and "/include/mlir/" in f"{folder}/":
            names.append(name)
    return names


def _refuse_lto(build: cmake.Build) -> None:
    """Each link would too, but only after all of MLIR has been compiled."""
    for target in build.targets("MLIRIR"):
        for group in target.get("compileGroups", ()):
            flags = [
                each["fragment"] for each in group.get("compileCommandFragments", ())
            ]
            link.refuse_lto(flags)


def build_repairs(
    project: cmake.Build,
    native: cmake.Build,
    toolchain: dict[str, object],
    folder: Path,
) -> Platform:
    """Builds the core of the project's MLIR, and then mlir-endian against that."""
    _refuse_lto(project)
    repairs = dataclasses.replace(project, folder=folder)
    shared = project.cache().items()
    settings = {
        **{name: value for name, value in shared if _SHARED_SETTINGS.fullmatch(name)},
        **toolchain,
        **SETTINGS,
        "MLIR_DIR": package_folder(project),
        "ENDIAN_HOST_LLVM_TOOLS_DIR": tools_folder(native),
        "ENDIAN_PLATFORM_NAME": project.name,
    }
    repairs.configure(locations.SOURCE_ROOT, settings)
    core = [*_header_targets(project), *link.needed(repairs.folder / "lib")]
    # The archives of an earlier build may no longer fit.
    project.build(core, **{link.LEAVE_ALONE: "1"})
    wanted = [
        "EndianPlugin",
        "EndianWarm",
        "EndianWatch",
        "MLIREndian",
        "MLIREndianLink",
    ]
    repairs.build([target for target in wanted if repairs.has_target(target)])
    return platforms.load(str(repairs.folder))
