"""Installs, unpacks and builds what the built-in platforms need."""

from __future__ import annotations

import concurrent.futures
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from ..errors import UserError
from ..platform import built_in, description, locations, platforms
from ..platform.built_in import PLATFORMS, UNSTABLE, VERSIONS, BuiltIn
from ..platform.locations import UNFINISHED
from ..platform.platforms import Platform
from ..project import cmake
from ..project.steps import call, locked, log_file, say
from . import apt, python, trees
from .trees import Tree

_BUILD_PACKAGES = ["ccache", "cmake", "g++", "ninja-build", "xz-utils"]
_TEST_PACKAGES = [
    "bash-completion",
    "bubblewrap",
    "clang-14",
    "dpkg-dev",
    "file",
    "flatbuffers-compiler",
    "gdb-multiarch",
    "help2man",
    "lintian",
    "pkgconf",
    "protobuf-compiler",
    "python3-argparse-manpage",
    "python3-numpy",
    "python3-psutil",
    "python3-shtab",
    "sqop",
]

#: Another compiler has other warnings, which must not stop a user's set-up.
_WARNING_FREE_GCC = "12"

#: In its depend mode, ccache does not run the preprocessor.
_CCACHE = "CCACHE_DEPEND=1;ccache"


def _install_for_own_release(tree: Tree) -> None:
    """Its programs, and builds against it, use this machine's libraries."""
    apt.install([f"libllvm{tree.llvm}", *trees.PLUGIN_NEEDS])


def provide(tree: Tree) -> None:
    """Makes the programs of one tree run here."""
    if not tree.root.exists():
        tree.unpack()
        if tree.arch == apt.architecture() and not tree.needs_loader:
            _install_for_own_release(tree)


def provide_llvm_needs(platform: Platform) -> None:
    """Gets the libraries that LLVM's CMake targets name.

    Most projects can do without them, so a failure is only reported.
    """
    root = trees.root_around(platform.library_dir)
    tree = Tree.called(root.name) if root else None
    if tree is None or not tree.root.exists():
        return
    try:
        tree.bring_up_to_date()
        if platform.sysroot is None:
            # Any of curl's flavours will do, and one would remove another.
            has_curl = any(Path("/usr/include").glob("*/curl/curl.h"))
            apt.install([p for p in trees.LLVM_NEEDS if not (has_curl and "curl" in p)])
    except UserError as error:
        say(f"carrying on without some libraries that LLVM's targets name: {error}")


def _provide_emulator(name: str = "qemu-s390x") -> str:
    """Returns unstable's qemu, since Debian 12's crashes some correct programs."""
    tree = Tree(UNSTABLE, apt.architecture())
    program = tree.root / "usr" / "bin" / name
    try:
        tree.unpack()
        if not program.exists():
            with locked(tree.root):
                tree.extend(tree.packages)
    except apt.Unavailable as error:
        say(f"{error}; using this system's qemu, which 'doctor' can test")
        apt.install(["qemu-user"])
        return name
    return str(program)


def _provide_without_mlir(name: str) -> None:
    processor = built_in.WITHOUT_MLIR[name]
    apt.install([*_BUILD_PACKAGES, f"g++-{processor}-linux-gnu"])
    emulator = [_provide_emulator(f"qemu-{name}"), "-L", f"/usr/{processor}-linux-gnu"]
    description.write(
        locations.build_dir(name) / description.IN_FOLDER,
        {
            "name": name,
            "triple": f"{processor}-unknown-linux-gnu",
            "emulator": emulator,
        },
    )


def _suites_by_preference(wanted: BuiltIn) -> list[str]:
    """The suites to try, starting with any that is unpacked already."""
    processors = [wanted.arch or apt.architecture()]
    if wanted.reference != "native":
        # native-N has to follow s390x-N, which fewer suites offer.
        processors.insert(0, "s390x")
    unpacked = [
        suite
        for arch in processors
        for suite in wanted.suites
        if Tree(suite, arch, wanted.llvm).root.exists()
    ]
    return list(dict.fromkeys([*unpacked, *wanted.suites]))


def _require_one_release(host: Tree, target: Tree) -> None:
    """Debian's processors get a new release at different times."""
    # The epoch and Debian's own revision say nothing about MLIR's behaviour.
    on_host, on_target = (
        re.sub(r"^\d+:|-[^-]*$", "", tree.mlir_version) for tree in (host, target)
    )
    if on_host != on_target:
        raise UserError(
            f"MLIR is {on_host} for {host.arch} but {on_target} for {target.arch}, so "
            "the two would differ in more than byte order. To take both anew from "
            f"{apt.title(target.suite)}, now or once it has caught up, first run: "
            + shlex.join(["rm", "-r", str(host.root), str(target.root)])
        )


def _provide_trees(name: str) -> tuple[Tree, Tree]:
    """The trees that run on this machine and on the platform, from one suite."""
    wanted = PLATFORMS[name]
    failures: list[str] = []
    for suite in _suites_by_preference(wanted):
        if failures:
            say(f"{failures[-1]}; trying {apt.title(suite)}")
        host = Tree(suite, apt.architecture(), wanted.llvm)
        target = Tree(suite, wanted.arch or host.arch, wanted.llvm)
        try:
            target.unpack()
            host.unpack()
        except apt.Unavailable as error:
            failures.append(str(error))
            continue
        _require_one_release(host, target)
        if not host.needs_loader:
            _install_for_own_release(host)
        return host, target
    raise UserError(f"cannot set up '{name}': {'; '.join(failures)}")


def _settings(name: str, host: Tree, target: Tree, qemu: str) -> dict[str, object]:
    source = locations.SOURCE_ROOT
    compiler = call(["g++", "-dumpversion"], quiet=True).strip()
    settings: dict[str, object] = {
        "MLIR_DIR": target.prefix / "lib/cmake/mlir",
        "LLVM_DIR": target.prefix / "lib/cmake/llvm",
        "ENDIAN_HOST_LLVM_TOOLS_DIR": host.host_tools,
        "ENDIAN_PLATFORM_NAME": name,
        "ENDIAN_PLATFORM_REFERENCE": PLATFORMS[name].reference,
        "ENDIAN_INCLUDE_TESTS": "OFF" if locations.installed_prefix() else "ON",
        "ENDIAN_WERROR": "ON" if compiler == _WARNING_FREE_GCC else "OFF",
        # The system's own Python is the one that sees the system's NumPy.
        "Python3_EXECUTABLE": "/usr/bin/python3",
        # GCC spends a tenth of its time collecting garbage below this size, in kB.
        "CMAKE_CXX_FLAGS_RELEASE": "-O2 --param=ggc-min-heapsize=1048576",
        "CMAKE_CXX_COMPILER_LAUNCHER": f"env;CCACHE_BASEDIR={source};{_CCACHE}",
        "CMAKE_EXPORT_COMPILE_COMMANDS": "ON",
        # Most of a file's time goes on MLIR's headers.
        "CMAKE_UNITY_BUILD": "ON",
        "CMAKE_UNITY_BUILD_BATCH_SIZE": 0,
    }
    if host != target:
        settings["CMAKE_TOOLCHAIN_FILE"] = source / "utils/cmake/s390x-linux-gnu.cmake"
        settings["CMAKE_SYSROOT"] = target.root
        settings["ENDIAN_QEMU"] = qemu
    elif target.needs_loader:
        settings["CMAKE_TOOLCHAIN_FILE"] = source / "utils/cmake/native-sysroot.cmake"
        settings["CMAKE_SYSROOT"] = target.root
    return settings


def _cmake_build(name: str) -> cmake.Build:
    return cmake.Build(locations.build_dir(name), name, log=log_file())


def _configure(name: str, settings: dict[str, object]) -> None:
    build = _cmake_build(name)
    with locked(build.folder):
        if not build.folder.exists():
            build.folder.mkdir()
            (build.folder / UNFINISHED).touch()
        build.configure(locations.SOURCE_ROOT, settings, ["-GNinja"])


def _build(names: Sequence[str], tests: bool) -> None:
    for build in map(_cmake_build, names):
        with locked(build.folder):
            build.build(["all", "endian-test-depends"] if tests else ["all"])
            (build.folder / UNFINISHED).unlink(missing_ok=True)


def _set_up_platforms(names: Sequence[str], tests: bool) -> None:
    crosses = {PLATFORMS[name].arch for name in names} - {None, apt.architecture()}
    packages = _BUILD_PACKAGES + [f"crossbuild-essential-{arch}" for arch in crosses]
    if tests:
        packages += _TEST_PACKAGES
    # Downloading, unpacking and installing each leave the processors half idle.
    with concurrent.futures.ThreadPoolExecutor() as pool:
        installed = pool.submit(apt.install, sorted(set(packages)))
        emulator = pool.submit(lambda: _provide_emulator() if crosses else "")
        list(pool.map(_provide_trees, names))
        installed.result()
        # Asking again makes each native-N follow the suite that s390x-N has found.
        settings = [_settings(n, *_provide_trees(n), emulator.result()) for n in names]
        list(pool.map(_configure, names, settings))
    _build(names, tests)
    for name in names:
        platform = platforms.load(str(locations.build_dir(name)))
        provide_llvm_needs(platform)
        python.offer(platform)


def set_up(names: Sequence[str], *, tests: bool = False) -> None:
    """Brings the platforms up to date. A step that is done costs next to nothing."""
    if locations.bundled_platforms_dir():
        raise UserError("a bundle sets nothing up; use a checkout or an installation")
    with_mlir = []
    for name in dict.fromkeys(names):
        if name in PLATFORMS:
            with_mlir.append(name)
        elif name in built_in.WITHOUT_MLIR:
            _provide_without_mlir(name)
        elif name == "gdb":
            with locked(locations.cache_root() / "gdb"):
                apt.install(["gdb-multiarch"])
        elif (tree := Tree.called(name)) and not tree.addition:
            provide(tree)
        else:
            advice = built_in.advice_for_unknown(name, built_in.NAMES)
            raise UserError(f"cannot set up '{name}'; {advice}")
    if with_mlir:
        _set_up_platforms(with_mlir, tests)


def newest_version() -> int:
    """The newest of our versions that unstable has for this machine and s390x."""
    offered = set(VERSIONS)
    for arch in {apt.architecture(), "s390x"}:
        with apt.archive(UNSTABLE, arch) as archive:
            needs = {llvm: Tree(UNSTABLE, arch, llvm).packages for llvm in offered}
            missing = archive.missing([p for each in needs.values() for p in each])
        offered = {llvm for llvm in offered if set(needs[llvm]).isdisjoint(missing)}
        if not offered:
            versions = ", ".join(map(str, VERSIONS))
            raise UserError(
                f"{apt.title(UNSTABLE)} offers none of MLIR {versions} "
                "for both this machine and s390x"
            )
    return max(offered)
