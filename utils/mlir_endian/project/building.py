"""Builds a CMake project, unedited, for a platform and for its reference."""

from __future__ import annotations

import dataclasses
import os
import shlex
from collections.abc import Sequence
from pathlib import Path

from ..errors import UserError
from ..execution import launchers
from ..platform import locations, platforms
from ..platform.platforms import Platform
from . import aggregates, cmake, link, own_mlir
from .steps import locked

#: One value of these cannot be right for two processors.
_OURS_TO_SET = ("MLIR_DIR", "LLVM_DIR", "CMAKE_TOOLCHAIN_FILE", "CMAKE_SYSROOT")

_LAUNCHER = "CMAKE_CXX_LINKER_LAUNCHER"
_MODULES = locations.SOURCE_ROOT / "utils" / "cmake"


def _toolchain(platform: Platform) -> dict[str, object]:
    """What makes CMake build for a platform. Empty if we have no file for it."""
    file = _MODULES / f"{platform.triple.split('-')[0]}-linux-gnu.cmake"
    if platform.loader and platform.sysroot and not platform.emulator:
        file = _MODULES / "native-sysroot.cmake"
    elif not (platform.emulator and file.is_file()):
        return {}
    sysroot = {"CMAKE_SYSROOT": platform.sysroot} if platform.sysroot else {}
    return {"CMAKE_TOOLCHAIN_FILE": file, **sysroot}


def settings_for(platform: Platform) -> dict[str, object]:
    """What makes CMake build against a platform's MLIR and mlir-endian."""
    if platform.library_dir is None:
        raise UserError(
            f"platform '{platform.name}' has no MLIR, and the project builds none; "
            "give as --platform the build of a project that does, or set library_dir "
            f"in {platform.file} to LLVM's lib folder"
        )
    package = platform.endian_file("lib", "cmake", "MLIREndian")
    if not package.is_dir():
        raise UserError(f"platform '{platform.name}' has no CMake package at {package}")
    aggregates.provide_objects(platform.library_dir)
    settings: dict[str, object] = {
        "MLIR_DIR": platform.mlir_dir or platform.library_dir / "cmake" / "mlir",
        "LLVM_DIR": platform.library_dir / "cmake" / "llvm",
        "MLIREndian_DIR": package,
        **_toolchain(platform),
    }
    if platform.starter and platform.host_tool_dirs:
        # Those of a tree come last, after any that a platform file adds.
        folder = platform.host_tool_dirs[-1 if "CMAKE_SYSROOT" in settings else 0]
        settings["ENDIAN_HOST_LLVM_TOOLS_DIR"] = folder
        if "CMAKE_TOOLCHAIN_FILE" not in settings:
            # Our toolchain files include this, and the user's will not.
            settings["CMAKE_PROJECT_INCLUDE"] = _MODULES / "HostTableGen.cmake"
    return settings


@dataclasses.dataclass(frozen=True)
class _Side:
    """One platform's build of the project."""

    platform: Platform
    build: cmake.Build
    source: Path
    arguments: Sequence[str]

    def _configure(self, settings: dict[str, object], ours: Path, version: int) -> None:
        """`ours` is the folder of the archives that each link gets."""
        launcher = [*launchers.calling(link.main), str(ours), str(version)]
        # CMake takes a list apart at each semicolon that has no backslash.
        words = [word.replace(";", r"\;") for word in launcher]
        given = {**os.environ, **cmake.definitions(self.arguments)}
        words += filter(None, [given.get(_LAUNCHER)])
        first = settings | {"LLVM_EXTERNAL_LIT": f"{locations.COMMAND}-lit"}
        last = f"-D{_LAUNCHER}={';'.join(words)}"
        self.build.configure(
            self.source, [*cmake.defines(first), *self.arguments, last]
        )

    def use_platforms_mlir(self) -> None:
        settings, ours = settings_for(self.platform), self.platform.endian_file("lib")
        archives = [ours / name for name in link.ARCHIVES]
        if not all(map(os.path.isfile, archives)):
            raise UserError(f"{archives[0]} is missing; build it first")
        self._configure(settings, ours, max(a.stat().st_mtime_ns for a in archives))

    def use_own_mlir(self, native: _Side) -> Platform:
        """Returns the platform of that MLIR, for which it builds the repairs."""
        toolchain = _toolchain(self.platform)
        settings: dict[str, object] = {"MLIR_DIR": None, "MLIREndian_DIR": None}
        if native.build.has_target("LLVMSupport"):
            settings["LLVM_DIR"] = None
        else:
            settings["LLVM_DIR"] = settings_for(self.platform)["LLVM_DIR"]
        if self != native:
            settings["LLVM_NATIVE_TOOL_DIR"] = own_mlir.tools_folder(native.build)
        ours = self.build.folder / own_mlir.FOLDER / "lib"
        self._configure({**settings, **toolchain}, ours, own_mlir.version())
        return own_mlir.build_repairs(self.build, native.build, toolchain)

    def make(self, targets: Sequence[str], reference: _Side) -> None:
        """Builds the project, and makes its folder a platform."""
        is_own = own_mlir.is_built_by(reference.build)
        if is_own:
            base = self.use_own_mlir(reference)
        else:
            self.use_platforms_mlir()
            base = self.platform
        self.build.build(targets)
        folders = self.build.program_folders()
        fields: dict[str, object] = {
            "name": self.platform.name,
            "inherit": base.file,
            "build_dir": self.build.folder,
            "mlir_dir": is_own and own_mlir.package_folder(self.build),
            "reference": reference.build.folder,
            "tool_dirs": "\n  ".join(f'"{folder}"' for folder in folders),
        }
        platforms.describe(self.build.folder, fields)

    def suites(self) -> list[Path]:
        """The outermost folders that have a site config, other than LLVM's own."""
        llvm = [tools.parent for tools in self.build.program_folders("llvm-tblgen")]
        found = []
        for folder, below, files in os.walk(self.build.folder):
            skipped = {"CMakeFiles", "NATIVE", "Output"}
            if Path(folder) in llvm:
                skipped |= {"test", "unittests", "utils"}
            below[:] = sorted(set(below) - skipped)
            if any(name.startswith("lit.site.cfg") for name in files):
                found.append(Path(folder))
                below.clear()
        return found


def build(
    platform: Platform,
    source: Path,
    folder: Path,
    arguments: Sequence[str],
    targets: Sequence[str],
) -> str:
    """Returns the command that gives the verdicts."""
    if not (source / "CMakeLists.txt").is_file():
        raise UserError(f"no CMakeLists.txt in '{source}'")
    for name in cmake.definitions(arguments).keys() & _OURS_TO_SET:
        raise UserError(f"leave {name} out; --platform chooses it for each processor")
    if platform.emulator and not _toolchain(platform):
        raise UserError(f"there is no toolchain file for {platform.triple}")
    theirs, ours = (
        _Side(
            each,
            cmake.Build(folder.absolute() / each.name, each.name),
            source.absolute(),
            arguments,
        )
        for each in (platforms.load_reference(platform), platform)
    )
    with locked(ours.build.folder):
        # Only a configuration shows whether the project builds its own MLIR.
        if not own_mlir.is_built_by(theirs.build):
            theirs.use_platforms_mlir()
        if not own_mlir.is_built_by(theirs.build):
            ours.use_platforms_mlir()
        elif theirs.platform.loader:
            raise UserError(
                "this project builds its own MLIR, so it needs none of a version of "
                "ours; use --platform s390x"
            )
        # Most errors show on both, and this machine's compiler is the better known.
        for side in {side.build: side for side in (theirs, ours)}.values():
            side.make(targets, theirs)

    shown = folder / platform.name
    words = [shown / each.relative_to(ours.build.folder) for each in ours.suites()]
    tests = [*map(str, words)] or [f"--platform={shown}", str(source / "test")]
    return shlex.join([locations.command_name(), "lit", "--compare", *tests])
