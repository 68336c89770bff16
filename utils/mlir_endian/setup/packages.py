"""Gives one project more of Debian's packages, in trees of its own.

Such a tree has the new packages, and hard links to the files of a shared tree.
"""

from __future__ import annotations

import dataclasses
import hashlib
import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from ..errors import UserError
from ..platform import built_in, platforms, programs
from ..platform.platforms import Platform
from ..project.steps import call, locked
from . import apt, trees
from .trees import Tree

_NAME = re.compile(r"[a-z0-9][a-z0-9+.-]+")

#: What a program that this machine's own loader starts has to take from the machine.
_C_LIBRARY = ("libc6", "libc6-dev", "libgcc-s1", "libstdc++6", "linux-libc-dev")


def tree_of(platform: Platform) -> Tree | None:
    """The tree that a platform's system libraries come from."""
    root = platform.packages or platform.sysroot
    if root is None:
        root = trees.root_around(platform.library_dir)
    return Tree.called(root.name) if root else None


def _relocate_cmake_files(folder: Path, root: Path) -> None:
    """A package's CMake files may name its other files by where Debian puts them."""
    quoted = re.sub(r'["$\\;]', r"\\\g<0>", str(root))
    for file in folder.rglob("*.cmake"):
        if file.is_file() and not file.is_symlink():
            pieces = re.split(rb'(?<=[";])(?=/usr[/";])', file.read_bytes())
            file.write_bytes(os.fsencode(quoted).join(pieces))


def _remove_c_library(root: Path) -> None:
    packages = [f"{package}:{apt.architecture()}" for package in _C_LIBRARY]
    listed = call(["dpkg-query", "--listfiles", *packages], quiet=True)
    files = [root / line[1:] for line in listed.splitlines() if line.startswith("/")]
    for file in [*files, *root.glob("usr/lib/*/libstdc++.so")]:
        if not file.is_dir():
            file.unlink(missing_ok=True)


def _wrap_programs(tree: Tree, root: Path, files: Sequence[Path]) -> None:
    """Lets these programs in `root`, which is to become the tree, start here."""
    libraries = trees.library_dirs(root)
    search = os.pathsep.join(str(tree.root / f.relative_to(root)) for f in libraries)
    # With the tree's C library in the search, this machine's programs would not start.
    start = [] if tree.needs_loader else ["env", f"LD_LIBRARY_PATH={search}"]
    (root / built_in.ADDED_PROGRAMS).mkdir(parents=True, exist_ok=True)
    for file in files:
        script = root / built_in.ADDED_PROGRAMS / file.name
        if tree.needs_loader and programs.processor_of(file):
            trees.write_wrapper(script, libraries, file)
        else:
            command = shlex.join([*start, str(tree.root / file.relative_to(root))])
            script.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
            script.chmod(0o755)


def _link_named_programs(root: Path, package: Path) -> None:
    """Makes tools of the platform from the programs in a .deb file."""
    listing = call(["dpkg-deb", "--contents", package], quiet=True)
    for name in re.findall(r"(?m)^\S+ \S+ +\d+ \S+ \S+ \./usr/bin/([^\s/]+)", listing):
        if programs.processor_of(root / "usr" / "bin" / name):
            link = root / built_in.NAMED_PROGRAMS / name
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(Path("..", "..", "bin", name))


def _fill(root: Path, tree: Tree, shared: Tree, names: Sequence[str]) -> None:
    """Makes in `root` what is to become `tree`."""
    unpacked = trees.read_manifest(shared.root)
    llvm_version = shared.mlir_version
    with apt.archive(shared.suite, shared.arch) as archive:
        # The plugin was built for the tree's LLVM, whatever Debian has by now.
        wanted = {
            package: version
            for package, version in archive.resolve(names).items()
            if unpacked.get(package) not in (version, llvm_version)
        }
        files = archive.download(wanted)
        trees.extract(files, root)
        for file in files:
            if file.name.partition("_")[0] in names:
                _link_named_programs(root, file)
    _relocate_cmake_files(root, tree.root)
    added = list(root.glob("usr/bin/*"))
    with locked(shared.root):
        trees.merge(shared.root, root)
    if shared.arch == apt.architecture():
        _wrap_programs(tree, root, [each for each in added if each.is_file()])
        if not shared.needs_loader:
            _remove_c_library(root)


def _private_tree(shared: Tree, names: Sequence[str]) -> Tree:
    key = repr([shared.addition, shared.mlir_version, *names])
    digest = hashlib.sha256(key.encode()).hexdigest()[:12]
    tree = dataclasses.replace(shared, addition=digest)
    tree.make_once(" ".join(names), lambda root: _fill(root, tree, shared, names))
    return tree


def add(
    names: Sequence[str], target: Platform, reference: Platform
) -> tuple[Platform, Platform]:
    """The two platforms, as they would be with these packages installed."""
    for name in names:
        if not _NAME.fullmatch(name):
            raise UserError(
                f"'{name}' is not the name of a Debian package; "
                "give --with one name at a time, such as libsqlite3-dev"
            )
    for_target = tree_of(target)
    if for_target is None:
        raise UserError(
            f"--with needs a platform that setup has made, and '{target.name}' is "
            "none; add the packages to its sysroot yourself"
        )
    for_reference = tree_of(reference) or Tree(
        built_in.OWN_RELEASE, apt.architecture(), for_target.llvm
    )
    for_reference.unpack()
    names = sorted(set(names))
    return (
        platforms.with_packages(target, _private_tree(for_target, names).root),
        platforms.with_packages(reference, _private_tree(for_reference, names).root),
    )
