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

#: The settings that decide whether our objects and the project's fit together.
_SHARED_SETTINGS = re.compile(
    r"CMAKE_(BUILD_TYPE|C(XX)?_(COMPILER(_LAUNCHER)?|FLAGS\w*)|\w+_LINKER_FLAGS)"
)


def is_built_by(build: cmake.Build) -> bool:
    return build.has_target("MLIRIR")


def tools_folder(build: cmake.Build) -> Path:
    for folder in build.program_folders("mlir-tblgen"):
        return folder
    raise UserError(f"{build.folder} builds MLIR, but has no target mlir-tblgen")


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
    for target in build.targets("*IncGen"):
        if "include/mlir/" in f"{target['paths']['source']}/":
            names.append(target["name"])
    return names


def build_repairs(
    project: cmake.Build, native: cmake.Build, toolchain: dict[str, object]
) -> Platform:
    """Builds the core of the project's MLIR, and then mlir-endian against that."""
    ours = dataclasses.replace(project, folder=project.folder / FOLDER)
    shared = project.cache().items()
    settings = {
        **{name: value for name, value in shared if _SHARED_SETTINGS.fullmatch(name)},
        **toolchain,
        "MLIR_DIR": package_folder(project),
        "CMAKE_UNITY_BUILD": "ON",
        "CMAKE_UNITY_BUILD_BATCH_SIZE": 0,
        "ENDIAN_ENABLE_FORMATS": "OFF",
        "ENDIAN_HOST_LLVM_TOOLS_DIR": tools_folder(native),
        "ENDIAN_INCLUDE_TESTS": "OFF",
        "ENDIAN_PLATFORM_NAME": project.name,
    }
    ours.configure(locations.SOURCE_ROOT, settings)
    core = [*_header_targets(project), *link.needed(ours.folder / "lib")]
    # The archives of an earlier build may no longer fit.
    project.build(core, **{link.LEAVE_ALONE: "1"})
    wanted = ["EndianPlugin", "EndianWarm", "MLIREndian", "MLIREndianLink"]
    ours.build([target for target in wanted if ours.has_target(target)])
    return platforms.load(str(ours.folder))
