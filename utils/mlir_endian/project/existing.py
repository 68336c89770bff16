"""Takes a native build that the user already has as the reference.

It is brought up to date by its own rules. Its configuration is only ever read.
"""

from __future__ import annotations

import dataclasses
import os
import re
from pathlib import Path

from ..errors import UserError
from ..platform import built_in, description, locations, versions
from ..platform.pair import RECORD
from ..platform.platforms import Platform
from . import building, cmake, own_mlir, record
from .steps import locked

#: Entries of a cache that each side finds for itself, or gets from us.
_FOR_ONE_SIDE = re.compile(
    r"CMAKE_(ADDR2LINE|AR|ASM_COMPILER|DLLTOOL|LINKER|MT|NM|OBJCOPY|OBJDUMP|RANLIB|"
    r"READELF|STRIP|SYSROOT|TAPI|\w+_COMPILER_(AR|CLANG_SCAN_DEPS|RANLIB))|ENDIAN_\w+|"
    r"(LLVM|MLIR|MLIREndian)_DIR|LLVM_(EXTERNAL_LIT|NATIVE_TOOL_DIR)"
)

_COMPILERS = ("CMAKE_C_COMPILER", "CMAKE_CXX_COMPILER")

_SYSTEM_PATH = re.compile(r"/(usr/(local/)?)?(include|lib(32|64)?|share)(/.*)?")


def _is_of_this_machine(value: str) -> bool:
    """Whether it is this processor's triple, or what a search here has found."""
    return bool(
        value.endswith("NOTFOUND")
        or re.fullmatch(rf"{os.uname().machine}-[\w-]+", value)
        or re.fullmatch(r"/.*\.(a|so[.\d]*)", value)
        or _SYSTEM_PATH.fullmatch(value)
        or locations.cache_root() in Path(value).parents
    )


def _is_option(entry: cmake.CacheVariable) -> bool:
    if entry.kind in ("INTERNAL", "STATIC") or _FOR_ONE_SIDE.fullmatch(entry.name):
        return False
    # LLVM notes the tools that its build runs. A cross build takes the reference's.
    if "Saves building" in entry.comment or entry.value.startswith("$<TARGET_FILE:"):
        return False
    # The reference may itself have been configured by us.
    return str(building.MODULES) not in entry.value


def _options(reference: cmake.Build, folder: Path) -> list[str]:
    """The arguments that configure `folder` like the reference."""
    cache = reference.cache()
    own_folder = re.compile(re.escape(cache["CMAKE_CACHEFILE_DIR"]) + r"(?![^/;\s])")
    options = ["-G", cache["CMAKE_GENERATOR"]]
    for entry in filter(_is_option, reference.cache_entries()):
        items = entry.value.split(";")
        if entry.name not in _COMPILERS:
            items = [item for item in items if not _is_of_this_machine(item)]
        if items:
            value = str(folder).join(own_folder.split(";".join(items)))
            if value != value.rstrip():
                value = f"'{value}'"  # CMake would trim it.
            options.append(f"-D{entry.name}:{entry.kind}={value}")
    return options


def source_of(folder: Path) -> Path:
    """The source of a build folder. It is an error if that is none."""
    try:
        cache = cmake.Build(folder, "").cache()
        source, made_in = cache["CMAKE_HOME_DIRECTORY"], cache["CMAKE_CACHEFILE_DIR"]
    except (OSError, KeyError):
        raise UserError(
            f"'{folder}' is not a folder that CMake has configured"
        ) from None
    if Path(made_in).resolve() != folder.resolve():
        raise UserError(f"'{folder}' was configured as {made_in}, and has been moved")
    if Path(source).resolve() == folder.resolve():
        raise UserError(f"'{folder}' is its own source, so it has no room for another")
    return Path(source)


def _check_llvm(reference: cmake.Build, platform: Platform) -> None:
    """Another version would differ in more than its byte order."""
    used = reference.cache().get("LLVM_DIR")
    if not used or not platform.library_dir or reference.has_target("LLVMSupport"):
        return
    wanted = platform.library_dir / "cmake" / "llvm"
    version = versions.of_package(Path(used))
    if version is None or Path(used).resolve() == wanted.resolve():
        return
    if version == versions.of_package(wanted) and not version.endswith("git"):
        return
    raise UserError(
        f"{reference.folder} uses LLVM {version} from {used}, but platform "
        f"'{platform.name}' has {versions.of_package(wanted)}. Give a --platform with "
        f"the same LLVM: {built_in.describe_versions()}, and 'build --reference' "
        "makes one of your own build of LLVM"
    )


def _describe(
    reference: cmake.Build, platform: Platform, target: building.Side, file: Path
) -> None:
    """Makes `file` the reference's platform, with the same layout as the target's."""
    base, package = platform, None
    if own_mlir.is_built_by(reference):
        # Its tools load the plugin, which has to fit their MLIR.
        folder = target.folder / own_mlir.FOLDER / "reference"
        base = own_mlir.build_repairs(reference, reference, {}, folder)
        package = own_mlir.package_folder(reference)
    folders = [
        f for f in target.build.program_folders() if f.is_relative_to(target.folder)
    ]
    fields = {
        "name": platform.name,
        "inherit": base.file,
        "build_dir": reference.folder,
        "mlir_dir": package,
        "reference": file.name,
        "tool_dirs": [reference.folder / f.relative_to(target.folder) for f in folders],
    }
    description.write(file, fields)


def build(
    target_platform: Platform,
    reference_platform: Platform,
    reference_folder: Path,
    folder: Path,
    request: building.BuildRequest,
) -> building.Side:
    """As `building.build`, but only the target's side is made in `folder`."""
    reference = cmake.Build(reference_folder.resolve(), reference_platform.name)
    target = building.Side(
        target_platform, (folder / target_platform.name).resolve(), request
    )
    target.check()
    if reference.folder.is_relative_to(target.folder):
        raise UserError(f"{target.folder} has the reference in it; give another -B")
    record.check_processor(reference_platform, reference.compiler_samples())
    _check_llvm(reference, reference_platform)
    with locked(folder / "pair"):
        target.remove_unmatched()
        pair = record.withdraw(
            target.folder, reference.folder, request.command, owns_reference=False
        )
        # This comes first, since an edit of the project may add options.
        reference.build(request.targets)
        options = _options(reference, target.folder)
        request = dataclasses.replace(request, arguments=options)
        target = dataclasses.replace(target, request=request)
        building.configure_afresh_if_changed([target], reference)
        file = target.folder / RECORD.with_name("reference.ini")
        target.make(reference, file)
        _describe(reference, reference_platform, target, file)
        target.complete(pair)
    return target
