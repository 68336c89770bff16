"""Builds a CMake project, unedited, for a platform and for its reference."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Sequence
from pathlib import Path

from ..errors import UserError
from ..execution import launchers
from ..platform import description, locations
from ..platform.pair import Pair
from ..platform.platforms import Platform
from . import aggregates, cmake, link, own_mlir, record
from .steps import locked

#: One value of these cannot be right for two processors.
_OURS_TO_SET = ("MLIR_DIR", "LLVM_DIR", "CMAKE_TOOLCHAIN_FILE", "CMAKE_SYSROOT")

#: CMake, lit and CTest write here whenever they run.
_SCRATCH = ("CMakeFiles", "Output", "Testing", "__pycache__", cmake.STAMP)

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
class Request:
    """What the user asked for. Both sides get the same."""

    source: Path
    arguments: Sequence[str]
    targets: Sequence[str]
    #: Asks for it again, from any folder.
    command: str


@dataclasses.dataclass(frozen=True)
class _Side:
    """One platform's build of the project."""

    platform: Platform
    folder: Path
    request: Request

    @property
    def build(self) -> cmake.Build:
        return cmake.Build(self.folder, self.platform.name, self.environment())

    def environment(self) -> dict[str, str]:
        """The variables for this side's CMake and build steps, over the user's."""
        return {}

    def settings(self, own_mlir_in: cmake.Build | None) -> dict[str, object]:
        """All that this side's CMake gets besides the user's arguments.

        `own_mlir_in` is the reference's build, if the project builds MLIR.
        """
        if own_mlir_in:
            settings = _toolchain(self.platform)
            if not own_mlir_in.has_target("LLVMSupport"):
                settings["LLVM_DIR"] = settings_for(self.platform)["LLVM_DIR"]
            if own_mlir_in.folder != self.folder:
                settings["LLVM_NATIVE_TOOL_DIR"] = own_mlir.tools_folder(own_mlir_in)
            repairs = self.folder / own_mlir.FOLDER / "lib"
            version = own_mlir.version()
        else:
            settings = settings_for(self.platform)
            repairs = self.platform.endian_file("lib")
            version = link.version(repairs)
        launcher = [*launchers.calling(link.main), str(repairs), str(version)]
        # CMake takes a list apart at each semicolon that has no backslash.
        words = [word.replace(";", r"\;") for word in launcher]
        given = cmake.definitions(self.request.arguments)
        words += filter(None, [given.get(_LAUNCHER, os.environ.get(_LAUNCHER))])
        settings["LLVM_EXTERNAL_LIT"] = f"{locations.COMMAND}-lit"
        settings = {k: v for k, v in settings.items() if k not in given}
        return {**settings, _LAUNCHER: ";".join(words)}

    def configure(self, own_mlir_in: cmake.Build | None) -> None:
        settings = self.settings(own_mlir_in)
        try:
            self.build.configure(self.request.source, settings, self.request.arguments)
        except cmake.ConfigureError as error:
            advice = "Add the arguments that it asks for, and run this again"
            raise UserError(f"{error}. {advice}") from None

    def make(self, reference: _Side) -> None:
        """Builds the project, and makes its folder a platform."""
        base, package = self.platform, None
        is_own = own_mlir.is_built_by(reference.build)
        self.configure(reference.build if is_own else None)
        try:
            if is_own:
                toolchain = _toolchain(self.platform)
                base = own_mlir.build_repairs(self.build, reference.build, toolchain)
                package = own_mlir.package_folder(self.build)
            self.build.build(self.request.targets)
        finally:
            self.build.accept_regeneration()
        record.check_processor(base, self.build.linked_files())
        file = self.folder / description.IN_FOLDER
        fields = {
            "name": self.platform.name,
            "inherit": base.file,
            "build_dir": os.path.relpath(self.folder, file.parent),
            "mlir_dir": package,
            "reference": reference.folder,
            "tool_dirs": self.build.program_folders(),
        }
        description.write(file, fields)

    def linked_names(self) -> set[str]:
        """Its programs and libraries, by their paths in either side's folder."""
        files = self.build.linked_files()
        return {
            os.path.relpath(f, self.folder) for f in files if self.folder in f.parents
        }

    def remove_unmatched(self) -> None:
        """Removes each program that may be of other sources than the other side's.

        A build that failed or was made by hand leaves such programs, and the next
        may leave them out. One that is only resumed has been through this.
        """
        last = Pair.read(self.folder)
        if last and last.unfinished_since and last.command == self.request.command:
            return
        matched = last.products.keys() - last.changed_products() if last else set()
        for name in self.linked_names() - matched:
            (self.folder / name).unlink(missing_ok=True)

    def suites(self) -> list[Path]:
        """The outermost folders that have a site config, other than LLVM's own."""
        llvm = [tools.parent for tools in self.build.program_folders("llvm-tblgen")]
        found = []
        for folder, below, files in os.walk(self.folder):
            skipped = {"CMakeFiles", "NATIVE", "Output"}
            if Path(folder) in llvm:
                skipped |= {"test", "unittests", "utils"}
            below[:] = sorted(set(below) - skipped)
            if any(name.startswith("lit.site.cfg") for name in files):
                found.append(Path(folder))
                below.clear()
        return found


def _configure_afresh_if_changed(sides: Sequence[_Side], request: Request) -> None:
    """Both or neither, since a cache keeps the defaults of an earlier source."""
    if not all(s.build.is_untouched(request.source, request.arguments) for s in sides):
        for side in sides:
            side.build.forget()


def _check(target: _Side, reference: _Side) -> None:
    request = target.request
    if not (request.source / "CMakeLists.txt").is_file():
        raise UserError(f"no CMakeLists.txt in '{request.source}'")
    for name in cmake.definitions(request.arguments).keys() & _OURS_TO_SET:
        raise UserError(f"leave {name} out; --platform chooses it for each processor")
    if target.platform.emulator and not _toolchain(target.platform):
        raise UserError(f"there is no toolchain file for {target.platform.triple}")
    if target.folder == reference.folder and target != reference:
        raise UserError(f"both platforms would be built in {target.folder}; rename one")
    for side in (target, reference):
        if side.folder in (side.platform.build_dir, side.platform.endian_prefix):
            raise UserError(f"{side.folder} is the platform itself; give another -B")


def build(
    target_platform: Platform,
    reference_platform: Platform,
    folder: Path,
    request: Request,
) -> list[Path]:
    """Makes a pair in `folder`. Returns the target's lit suites, from its folder."""
    target, reference = (
        _Side(platform, (folder / platform.name).resolve(), request)
        for platform in (target_platform, reference_platform)
    )
    _check(target, reference)
    # Most errors show on both, and this machine's compiler is the better known.
    sides = [target] if target == reference else [reference, target]
    with locked(folder / "pair"):
        for side in sides:
            side.remove_unmatched()
        pair = record.withdraw(target.folder, reference.folder, request.command)
        _configure_afresh_if_changed(sides, request)
        # Only a configuration shows whether the project builds its own MLIR.
        if not own_mlir.is_built_by(reference.build):
            reference.configure(None)
        if not own_mlir.is_built_by(reference.build):
            target.configure(None)
        elif reference.platform.loader:
            raise UserError(
                "this project builds its own MLIR, so it needs none of a version of "
                "ours; use --platform s390x"
            )
        for side in sides:
            side.make(reference)
        record.complete(pair, target.linked_names(), _SCRATCH)
    return [suite.relative_to(target.folder) for suite in target.suites()]
