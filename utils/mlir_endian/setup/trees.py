"""Packages that are unpacked into the cache, since they conflict if installed."""

from __future__ import annotations

import dataclasses
import os
import shlex
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from .. import whole_file
from ..platform import elf, locations
from ..platform.built_in import OWN_RELEASE, TREE_NAME, WITHOUT_MLIR
from ..project.steps import call, locked, say
from . import apt, llvm_fixes

#: Lists the packages that a tree was made from.
MANIFEST = Path("usr", "share", "doc", "packages.txt")

#: Starts the program that it is given with the tree's libraries.
LOADER = Path("usr", "libexec", "run-in-tree")

#: What mlir-endian's own build needs besides MLIR.
PLUGIN_NEEDS = (
    "flatbuffers-compiler",
    "libflatbuffers-dev",
    "libgtest-dev",
    "libprotobuf-dev",
    "protobuf-compiler",
)

#: What LLVM's CMake files look for, and what its static libraries are linked with.
LLVM_NEEDS = (
    "libcurl4-openssl-dev",
    "libedit-dev",
    "libffi-dev",
    "libpfm4-dev",
    "libxml2-dev",
    "libz3-dev",
    "libzstd-dev",
    "zlib1g-dev",
)


@dataclasses.dataclass(frozen=True)
class Tree:
    """Some packages with all that they depend on, the C library included."""

    suite: str
    arch: str
    #: The major version of MLIR, or None for the tree that holds qemu.
    llvm: int | None = None
    #: A digest of the packages that `build --with` added. It is empty if shared.
    addition: str = ""

    @classmethod
    def called(cls, name: str) -> Tree | None:
        """The tree whose folder has this name, if there is one."""
        if not (match := TREE_NAME.fullmatch(name)):
            return None
        llvm = int(match["llvm"]) if match["llvm"] else None
        suite = match["suite"] or OWN_RELEASE
        return cls(suite, match["arch"], llvm, match["addition"] or "")

    @property
    def root(self) -> Path:
        content = f"mlir-{self.llvm}" if self.llvm else "qemu"
        name = "-".join(filter(None, [self.suite, content, self.arch]))
        if self.addition:
            name += f"-with-{self.addition}"
        return locations.cache_root() / name

    @property
    def prefix(self) -> Path:
        return self.root / "usr" / "lib" / f"llvm-{self.llvm}"

    @property
    def mlir_version(self) -> str:
        """The version of its MLIR packages, such as 1:19.1.7-3, if it has any."""
        return read_manifest(self.root).get(f"mlir-{self.llvm}-tools", "")

    @property
    def needs_loader(self) -> bool:
        """Whether it is for this processor, but has a newer C library than ours."""
        return self.suite != OWN_RELEASE and self.arch == apt.architecture()

    @property
    def host_tools(self) -> Path:
        """The folder of LLVM's programs, or of scripts that start them here."""
        return self.prefix / ("host-bin" if self.needs_loader else "bin")

    @property
    def packages(self) -> list[str]:
        if not self.llvm:
            return ["qemu-user"]
        return [
            "base-files",
            "libc6-dev",
            "libstdc++6",
            f"mlir-{self.llvm}-tools",
            f"libmlir-{self.llvm}-dev",
            f"llvm-{self.llvm}-dev",
            f"llvm-{self.llvm}-tools",
            *PLUGIN_NEEDS,
            *LLVM_NEEDS,
        ]

    def make_once(self, what: str, fill: Callable[[Path], None]) -> None:
        """Makes the tree unless it exists. `fill` is given a folder to fill first."""
        if self.root.exists():
            return
        with locked(self.root):
            if self.root.exists():
                return
            say(f"unpacking {what} for {self.arch} into {self.root}")
            partial = self.root.with_name(f"{self.root.name}.partial")
            shutil.rmtree(partial, ignore_errors=True)
            fill(partial)
            partial.rename(self.root)

    def unpack(self) -> None:
        """Makes the tree, unless it is there. Raises `apt.Unavailable`."""
        self.make_once(f"MLIR {self.llvm}" if self.llvm else "qemu", self._fill)

    def bring_up_to_date(self) -> None:
        """Adds what an older mlir-endian left out, unless the tree is read-only."""
        if not os.access(self.root, os.W_OK):
            return
        with locked(self.root):
            llvm_fixes.edit_cmake_files(self.root)
            unpacked = read_manifest(self.root)
            if lacking := [each for each in self.packages if each not in unpacked]:
                say(f"adding to {self.root}: {' '.join(lacking)}")
                self.extend(lacking)

    def extend(self, packages: Sequence[str]) -> None:
        """Adds those files of `packages` that the tree lacks."""
        more = self.root.with_name(f"{self.root.name}.more")
        shutil.rmtree(more, ignore_errors=True)
        with apt.archive(self.suite, self.arch) as archive:
            versions = archive.resolve(packages)
            present = read_manifest(self.root).keys() - packages
            wanted = {name: versions[name] for name in versions.keys() - present}
            extract(archive.download(wanted), more)
        merge(more, self.root)
        shutil.rmtree(more)

    def _fill(self, root: Path) -> None:
        with apt.archive(self.suite, self.arch) as archive:
            extract(archive.download(archive.resolve(self.packages)), root)
        if not self.llvm:
            _remove_unused_emulators(root)
            return
        # Without this link, -lstdc++ would find the compiler's older library.
        for library in root.glob("usr/lib/*/libstdc++.so.6"):
            library.with_suffix("").symlink_to(library.name)
        llvm_fixes.apply(root)
        if self.arch == apt.architecture():
            write_wrapper(root / LOADER, library_dirs(root))
        if self.needs_loader:
            _wrap_programs(root, root / self.prefix.relative_to(self.root))


def root_around(path: Path | None) -> Path | None:
    """The folder of the tree that `path` is in."""
    parents = path.parents if path else ()
    return next((folder for folder in parents if Tree.called(folder.name)), None)


def read_manifest(root: Path) -> dict[str, str]:
    """The version of each package of a tree."""
    file = root / MANIFEST
    lines = file.read_text().splitlines() if file.exists() else []
    return {line.split()[0]: line.split()[1] for line in lines}


def _link_missing(source: Path, folder: Path) -> None:
    for entry in source.iterdir():
        own = folder / entry.name
        if entry.is_symlink() or not entry.is_dir():
            if not os.path.lexists(own):
                os.link(entry, own, follow_symlinks=False)
        elif own.is_dir() or not os.path.lexists(own):
            own.mkdir(exist_ok=True)
            _link_missing(entry, own)


def merge(source: Path, root: Path) -> None:
    """Gives the tree at `root` those files of another that it lacks, as hard links."""
    _link_missing(source, root)
    lines = {
        line.split()[0]: line
        for tree in (source, root)
        for line in (tree / MANIFEST).read_text().splitlines(keepends=True)
    }
    whole_file.write(root / MANIFEST, "".join(sorted(lines.values())).encode())


def extract(packages: Sequence[Path], root: Path) -> None:
    """Makes a tree of some .deb files."""
    for package in packages:
        call(["dpkg-deb", "--extract", package, root], quiet=True)
    (root / MANIFEST).parent.mkdir(parents=True, exist_ok=True)
    fields = "--showformat=${Package} ${Version} ${Architecture}\n"
    (root / MANIFEST).write_text(
        "".join(call(["dpkg-deb", fields, "--show", p], quiet=True) for p in packages)
    )
    # qemu prefers the tree's file to the host's, so /dev, /tmp and /home must go.
    for entry in root.iterdir():
        if entry.name not in ("lib", "lib64", "usr"):
            call(["rm", "-rf", entry], quiet=True)
    _make_links_relative(root)
    _choose_alternatives(root)


def _make_links_relative(root: Path) -> None:
    for folder, subfolders, files in os.walk(root):
        for link in (Path(folder, name) for name in subfolders + files):
            if link.is_symlink() and (target := os.readlink(link)).startswith("/"):
                link.unlink()
                link.symlink_to(os.path.relpath(root / target[1:], folder))


def _choose_alternatives(root: Path) -> None:
    """Makes the links to BLAS and LAPACK that installing their packages would."""
    for folder in ("blas", "lapack", "openblas-*"):
        for library in root.glob(f"usr/lib/*-linux-*/{folder}/lib*"):
            link = library.parent.with_name(library.name)
            if not os.path.lexists(link):
                link.symlink_to(library.relative_to(link.parent))


def _remove_unused_emulators(root: Path) -> None:
    for program in (root / "usr" / "bin").iterdir():
        if program.name.removeprefix("qemu-") not in ("s390x", *WITHOUT_MLIR):
            program.unlink()


def library_dirs(root: Path) -> list[Path]:
    """The folders of a tree's shared libraries. The first has the C library."""
    found = [*root.glob("lib/*-linux-*"), *root.glob("usr/lib/*-linux-*")]
    folders = [root / f.resolve().relative_to(root.resolve()) for f in found]
    return [*dict.fromkeys(folders), *root.glob("usr/lib/llvm-*/lib")]


def write_wrapper(script: Path, folders: Sequence[Path], *program: Path) -> None:
    """Writes a script that starts a program with the libraries in `folders`.

    Without a `program`, the script starts its first argument. The first folder must
    have the C library. The script still works if it is moved along with the folders.
    """

    def word(path: Path) -> str:
        return '"$here"/' + shlex.quote(os.path.relpath(path, script.parent))

    search = ":".join(map(word, folders)) + '"${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"'
    loader = next(folders[0].glob("ld*.so.*"))
    command = [word(loader), "--library-path", search, *map(word, program), '"$@"']
    script.parent.mkdir(parents=True, exist_ok=True)
    script.write_text(
        '#!/bin/sh\nhere=$0\n[ ! -L "$0" ] || here=$(readlink -f "$0")\n'
        "case $here in */*) here=${here%/*} ;; *) here=. ;; esac\n"
        f"exec {' '.join(command)}\n"
    )
    script.chmod(0o755)


def _wrap_programs(root: Path, prefix: Path) -> None:
    generators = [root / "usr" / "bin" / name for name in ("flatc", "protoc")]
    libraries = library_dirs(root)
    for program in [*(prefix / "bin").iterdir(), *generators]:
        if program.is_file() and elf.processor_of(program):
            write_wrapper(prefix / "host-bin" / program.name, libraries, program)
