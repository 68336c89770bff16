"""Builds a CMake project, unedited, for a platform and for its reference."""

from __future__ import annotations

import dataclasses
import functools
import os
from collections.abc import Sequence
from pathlib import Path

from ..bazel import targets
from ..errors import UserError
from ..execution import launchers, machine
from ..options import Options
from ..platform import description, locations
from ..platform.pair import Pair
from ..platform.platforms import Platform
from . import aggregates, cmake, link, own_mlir, record
from .steps import locked

#: One value of these cannot be right for two processors.
_OURS_TO_SET = ("MLIR_DIR", "LLVM_DIR", "CMAKE_SYSROOT")

#: CMake, lit and CTest write here whenever they run.
_SCRATCH = ("CMakeFiles", "Output", "Testing", "__pycache__", cmake.STAMP)

MODULES = locations.SOURCE_ROOT / "utils" / "cmake"


def _toolchain(platform: Platform) -> dict[str, object]:
    """What makes CMake build for a platform. Empty if we have no file for it."""
    file = MODULES / f"{platform.triple.split('-')[0]}-linux-gnu.cmake"
    if platform.loader and platform.sysroot and not platform.emulator:
        file = MODULES / "native-sysroot.cmake"
    elif platform.packages and not platform.emulator:
        file = MODULES / "native-packages.cmake"
        return {"CMAKE_TOOLCHAIN_FILE": file, "ENDIAN_PACKAGES": platform.packages}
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
            settings["CMAKE_PROJECT_INCLUDE"] = MODULES / "HostTableGen.cmake"
    return settings


@dataclasses.dataclass(frozen=True)
class BuildRequest:
    """What the user asked for. Both sides get the same."""

    source: Path
    arguments: Sequence[str]
    targets: Sequence[str]
    #: Asks for it again, from any folder.
    command: str
    #: Whether to add debug information, if the arguments give no build type.
    wants_debug_info: bool = True
    #: The folder of the programs that --with has added for this machine.
    added_programs: Path | None = None

    @functools.cached_property
    def user_settings(self) -> dict[str, str]:
        return cmake.user_settings(self.source, self.arguments)


@dataclasses.dataclass(frozen=True)
class Side:
    """One platform's build of the project."""

    platform: Platform
    folder: Path
    request: BuildRequest

    @property
    def build(self) -> cmake.Build:
        return cmake.Build(self.folder, self.platform.name, self.environment())

    def environment(self) -> dict[str, str]:
        """The variables for this side's CMake and build steps, over the user's."""
        variables = {}
        if self.platform.emulator:
            # A step may run what another has built, and a sub-build calls `cc`.
            starter = machine.get(self.platform, Options(cold=True))
            variables = starter.environment(os.environ)
        variables |= self.platform.library_variables(os.environ)
        if programs := self.request.added_programs:
            # Last, since a package may bring its own Perl, linker and the like.
            variables["PATH"] = os.pathsep.join([*os.get_exec_path(), str(programs)])
        return variables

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
        settings["LLVM_EXTERNAL_LIT"] = f"{locations.COMMAND}-lit"
        explicit = cmake.definitions(self.request.arguments)
        settings = {k: v for k, v in settings.items() if k not in explicit}
        return {**settings, **self._toolchains(), **self._additions(launcher)}

    def _toolchains(self) -> dict[str, object]:
        """The platform's toolchain file, after any of the user's."""
        settings = _toolchain(self.platform)
        name = self.request.user_settings.get("CMAKE_TOOLCHAIN_FILE")
        if not name:
            return settings
        # Versions of CMake differ in which folder a relative path starts from.
        own = self.request.source / name
        if not own.exists():
            own = Path(name).absolute()
        if not settings:
            return {"CMAKE_TOOLCHAIN_FILE": own}
        return {
            **settings,
            "CMAKE_TOOLCHAIN_FILE": MODULES / "ChainToolchains.cmake",
            "ENDIAN_USER_TOOLCHAIN": own,
            "ENDIAN_PLATFORM_TOOLCHAIN": settings["CMAKE_TOOLCHAIN_FILE"],
        }

    def _additions(self, launcher: Sequence[str]) -> dict[str, object]:
        """Project.cmake, and what it reads."""
        given = self.request.user_settings
        # CMake takes a list apart at each semicolon that has no backslash.
        words = [word.replace(";", r"\;") for word in launcher]
        settings: dict[str, object] = {
            "CMAKE_PROJECT_INCLUDE_BEFORE": MODULES / "Project.cmake",
            "ENDIAN_USER_INCLUDE_BEFORE": given.get("CMAKE_PROJECT_INCLUDE_BEFORE", ""),
            "ENDIAN_LINKER_LAUNCHER": ";".join(words),
        }
        if self.request.wants_debug_info and not given.get("CMAKE_BUILD_TYPE"):
            settings["ENDIAN_ADD_DEBUG_INFO"] = "ON"
        return settings

    def check(self) -> None:
        """Refuses what cannot work, before any folder is touched."""
        platform, source = self.platform, self.request.source
        if not (source / "CMakeLists.txt").is_file():
            raise UserError(
                f"no CMakeLists.txt, MODULE.bazel or WORKSPACE in '{source}'"
            )
        for name in cmake.definitions(self.request.arguments).keys() & _OURS_TO_SET:
            raise UserError(
                f"leave {name} out; --platform chooses it for each processor"
            )
        if platform.emulator and not _toolchain(platform):
            raise UserError(f"there is no toolchain file for {platform.triple}")
        if targets.is_built_in(self.folder):
            raise UserError(f"{self.folder} has a Bazel build; give another -B")
        record.check_folder(platform, self.folder)

    def is_configured(self, own_mlir_in: cmake.Build | None) -> bool:
        """Whether `configure` would do nothing, and nobody else has done anything."""
        return self.build.is_untouched() and self.build.is_configured(
            self.request.source, self.settings(own_mlir_in), self.request.arguments
        )

    def configure(self, own_mlir_in: cmake.Build | None) -> None:
        settings = self.settings(own_mlir_in)
        try:
            self.build.configure(self.request.source, settings, self.request.arguments)
        finally:
            # If this fails, it is the true reason for any other failure.
            record.check_processor(self.platform, self.build.compiler_samples())

    def _build_in_step_with(self, reference: cmake.Build) -> None:
        """An edit since the reference was built would reach this side alone."""

        def links_anything(build: cmake.Build) -> bool:
            files = [build.folder / name for name in self.linked_names()]
            before = cmake.times_of(files)
            build.build(self.request.targets)
            return cmake.times_of(files) != before

        has_changed = links_anything(self.build)
        if (
            has_changed
            and reference.folder != self.folder
            and links_anything(reference)
        ):
            self.build.build(self.request.targets)

    def make(self, reference: cmake.Build, reference_platform: Path) -> None:
        """Builds the project, and makes its folder a platform."""
        base, package = self.platform, None
        is_own = own_mlir.is_built_by(reference)
        self.configure(reference if is_own else None)
        try:
            if is_own:
                folder = self.folder / own_mlir.FOLDER
                base = own_mlir.build_repairs(
                    self.build, reference, self._toolchains(), folder
                )
                package = own_mlir.package_folder(self.build)
            self._build_in_step_with(reference)
        finally:
            self.build.accept_regeneration()
        record.check_processor(base, self.build.linked_files())
        file = self.folder / description.IN_FOLDER
        fields = {
            "name": self.platform.name,
            "inherit": base.file,
            "build_dir": os.path.relpath(self.folder, file.parent),
            "mlir_dir": package,
            "packages": self.platform.packages,
            "reference": reference_platform,
            "tool_dirs": self.build.program_folders(),
        }
        description.write(file, fields)

    def linked_names(self) -> set[str]:
        """Its programs and libraries, by their paths in either side's folder."""
        files = self.build.linked_files()
        return {
            os.path.relpath(f, self.folder) for f in files if self.folder in f.parents
        }

    def complete(self, pair: Pair) -> None:
        record.complete(pair, [*self.linked_names(), *record.written(pair, _SCRATCH)])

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

    @property
    def has_lit_suite(self) -> bool:
        return any(self.folder.rglob("lit.site.cfg*"))


def configure_afresh_if_changed(sides: Sequence[Side], reference: cmake.Build) -> None:
    """All or none, since a cache keeps the defaults of an earlier source."""
    own_mlir_in = reference if own_mlir.is_built_by(reference) else None
    if not all(side.is_configured(own_mlir_in) for side in sides):
        for side in sides:
            side.build.forget()


def build(
    target_platform: Platform,
    reference_platform: Platform,
    folder: Path,
    request: BuildRequest,
) -> Side:
    """Makes a pair in `folder`, and returns the target's side."""
    target, reference = (
        Side(platform, (folder / platform.name).resolve(), request)
        for platform in (target_platform, reference_platform)
    )
    target.check()
    reference.check()
    if target.folder == reference.folder and target != reference:
        raise UserError(f"both platforms would be built in {target.folder}; rename one")
    # Most errors show on both, and this machine's compiler is the better known.
    sides = [target] if target == reference else [reference, target]
    with locked(folder / "pair"):
        for side in sides:
            side.remove_unmatched()
        pair = record.withdraw(target.folder, reference.folder, request.command)
        configure_afresh_if_changed(sides, reference.build)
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
            side.make(reference.build, reference.folder)
        target.complete(pair)
    return target
