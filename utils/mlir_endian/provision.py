"""Installs, unpacks and builds what the built-in platforms need, on Debian 12."""

from __future__ import annotations

import contextlib
import dataclasses
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from . import locations
from .errors import UserError
from .locations import UNFINISHED

_BUILD_PACKAGES = [
    "ccache",
    "cmake",
    "debian-archive-keyring",
    "flatbuffers-compiler",
    "g++",
    "libflatbuffers-dev",
    "libgtest-dev",
    "libprotobuf-dev",
    "mmdebstrap",
    "ninja-build",
    "protobuf-compiler",
]
_CROSS_PACKAGES = ["crossbuild-essential-s390x", "qemu-user"]
_TEST_PACKAGES = ["python3-numpy", "python3-psutil"]


@dataclasses.dataclass(frozen=True)
class Tree:
    """Debian's MLIR packages, unpacked: their versions conflict if installed."""

    arch: str
    llvm: int

    @property
    def root(self) -> Path:
        return locations.cache_root() / f"mlir-{self.llvm}-{self.arch}"

    @property
    def prefix(self) -> Path:
        return self.root / "usr" / "lib" / f"llvm-{self.llvm}"

    @property
    def packages(self) -> list[str]:
        return (
            f"base-files libc6-dev libstdc++6 mlir-{self.llvm}-tools "
            f"libmlir-{self.llvm}-dev llvm-{self.llvm}-dev llvm-{self.llvm}-tools "
            "libprotobuf-dev libflatbuffers-dev libgtest-dev"
        ).split()


def _say(message: str) -> None:
    print(f"mlir-endian: {message}", file=sys.stderr, flush=True)


def _call(argv: Sequence[str | Path], *, quiet: bool = False) -> None:
    """Runs a step. Its output goes to stderr, since stdout may be a tool's."""
    result = subprocess.run(
        argv,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE if quiet else sys.stderr,
        stderr=subprocess.STDOUT,
        check=False,
    )
    if result.returncode:
        sys.stderr.buffer.write(result.stdout or b"")
        raise UserError(f"this failed: {shlex.join(map(str, argv))}")


def _ask_dpkg(*argv: str) -> str:
    if not shutil.which(argv[0]):
        raise UserError(
            "setup needs Debian 12; elsewhere, build with 'cmake -DMLIR_DIR=...' "
            "and pass the build folder as --platform"
        )
    return subprocess.run(argv, capture_output=True, text=True, check=False).stdout


def install_packages(packages: Sequence[str]) -> None:
    """Installs those of Debian's `packages` that are missing."""
    states = _ask_dpkg("dpkg-query", "-Wf=${Package} ${Status}\n", *packages)
    have = {s.split()[0] for s in states.splitlines() if s.endswith(" ok installed")}
    missing = [package for package in packages if package not in have]
    if not missing:
        return
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    if sudo and not shutil.which("sudo"):
        raise UserError(f"as root, run: apt-get install {' '.join(missing)}")
    _say(f"installing{' through sudo' if sudo else ''}: {' '.join(missing)}")
    as_root = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive"]
    # This finishes an installation that was interrupted.
    # If another one still holds the lock, apt-get below waits for it.
    with contextlib.suppress(UserError):
        _call([*as_root, "dpkg", "--configure", "--pending"])
    _call([*as_root, "apt-get", "-qq", "update"])
    _call(
        [
            *as_root,
            "apt-get",
            "-qy",
            "-oDPkg::Lock::Timeout=600",
            "--no-install-recommends",
            "install",
            *missing,
        ]
    )


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Makes other runs that want to write to `folder` wait."""
    import fcntl  # Windows has none, and imports this module for --help.

    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_name(f".{folder.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _make_self_contained(root: Path) -> None:
    # qemu prefers the tree's file to the host's, so /dev, /tmp and /home must go.
    for entry in root.iterdir():
        if entry.name not in ("lib", "lib64", "usr"):
            _call(["rm", "-rf", entry])
    for folder, subfolders, files in os.walk(root):
        for link in (Path(folder, name) for name in subfolders + files):
            if link.is_symlink() and (target := os.readlink(link)).startswith("/"):
                link.unlink()
                link.symlink_to(os.path.relpath(root / target[1:], folder))


def _unpack(tree: Tree) -> None:
    with _locked(tree.root):
        if tree.root.exists():
            return
        _say(f"unpacking MLIR {tree.llvm} for {tree.arch} into {tree.root}")
        partial = tree.root.with_name(f"{tree.root.name}.partial")
        shutil.rmtree(partial, ignore_errors=True)
        _call(
            [
                "mmdebstrap",
                "--mode=chrootless",
                "--variant=extract",
                "--format=directory",
                f"--arch={tree.arch}",
                f"--include={','.join(tree.packages)}",
                "bookworm",
                partial,
            ],
            quiet=True,
        )
        _make_self_contained(partial)
        partial.rename(tree.root)


def provide(tree: Tree) -> Path:
    """Makes the tools of one tree run here, and returns its root."""
    if not tree.root.exists():
        is_foreign = tree.arch != _ask_dpkg("dpkg", "--print-architecture").strip()
        needed = ["qemu-user"] if is_foreign else [f"libllvm{tree.llvm}"]
        install_packages(
            ["debian-archive-keyring", "libprotobuf32", "mmdebstrap", *needed]
        )
        _unpack(tree)
    return tree.root


def trees(name: str) -> tuple[Tree, Tree]:
    """The trees that run on this machine and on the platform `name`."""
    arch = _ask_dpkg("dpkg", "--print-architecture").strip()
    recipes = {
        "native": (Tree(arch, 19), Tree(arch, 19)),
        "s390x": (Tree(arch, 19), Tree("s390x", 19)),
        "mlir22": (Tree(arch, 22), Tree(arch, 22)),
    }
    if name not in recipes:
        raise UserError(f"cannot set up '{name}'; use {', '.join(recipes)}")
    return recipes[name]


def _build(name: str, host: Tree, target: Tree, tests: bool) -> None:
    source, folder = locations.SOURCE_ROOT, locations.build_dir(name)
    settings: dict[str, object] = {
        "MLIR_DIR": target.prefix / "lib/cmake/mlir",
        "LLVM_DIR": target.prefix / "lib/cmake/llvm",
        "ENDIAN_HOST_LLVM_TOOLS_DIR": host.prefix / "bin",
        "ENDIAN_PLATFORM_NAME": name,
        "ENDIAN_INCLUDE_TESTS": "OFF" if locations.installed_prefix() else "ON",
        "ENDIAN_WERROR": "ON",
        # Debian's own Python is the one that sees Debian's NumPy.
        "Python3_EXECUTABLE": "/usr/bin/python3",
        "CMAKE_CXX_FLAGS_RELEASE": "-O2",
        "CMAKE_CXX_COMPILER_LAUNCHER": f"env;CCACHE_BASEDIR={source};ccache",
        "CMAKE_EXPORT_COMPILE_COMMANDS": "ON",
    }
    if host != target:
        settings["CMAKE_TOOLCHAIN_FILE"] = source / "utils/cmake/s390x-linux-gnu.cmake"
        settings["CMAKE_SYSROOT"] = target.root
    configure = ["cmake", "-GNinja", f"-S{source}", f"-B{folder}", "--fresh"]
    configure += [f"-D{key}={value}" for key, value in settings.items()]

    with _locked(folder):
        if not folder.exists():
            folder.mkdir()
            (folder / UNFINISHED).touch()
        # Written last, so that an interrupted configuration starts again.
        stamp = folder / "configured-with.txt"
        if not stamp.is_file() or stamp.read_text() != repr(configure):
            _say(f"configuring {folder}")
            _call(configure, quiet=True)
            stamp.write_text(repr(configure))
        _say(f"building {folder}")
        goals = ["all", "endian-test-depends"] if tests else ["all"]
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count())
        _call(["cmake", "--build", folder, "--parallel", jobs, "--target", *goals])
        (folder / UNFINISHED).unlink(missing_ok=True)


def set_up(names: Sequence[str], *, tests: bool = False) -> None:
    """Brings the platforms up to date. A step that is done costs next to nothing."""
    plans = {name: trees(name) for name in names}
    packages = _BUILD_PACKAGES + (_TEST_PACKAGES if tests else [])
    for host, target in plans.values():
        # This brings the libraries that the unpacked host tools need.
        packages.append(f"libllvm{host.llvm}")
        if host != target:
            packages += _CROSS_PACKAGES
    install_packages(sorted(set(packages)))
    for name, (host, target) in plans.items():
        _unpack(host)
        _unpack(target)
        _build(name, host, target, tests)
