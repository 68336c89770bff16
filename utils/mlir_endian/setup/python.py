"""Gives a platform a Python of its own, with NumPy."""

from __future__ import annotations

import shutil
import sys
from pathlib import Path

from ..errors import UserError
from ..execution import tools
from ..platform.platforms import Platform
from ..project.steps import call, locked, say
from . import apt
from .trees import Tree

#: Tests may not save bytecode, and compiling these under an emulator is slow.
_COMMON_MODULES = "argparse, ctypes, dataclasses, json, numpy, tempfile, unittest"


def provide(platform: Platform) -> None:
    """Makes `tools.python_dir`, unless it is there."""
    folder = tools.python_dir(platform)
    if folder.exists():
        return
    tree = Tree.called(platform.sysroot.name) if platform.sysroot else None
    if not tree and (platform.sysroot or platform.emulator):
        raise UserError(
            f"there is no Python to set up for '{platform.name}'; leave out "
            "--platform-python, and put a folder that has its python3 in tool_dirs"
        )
    with locked(folder):
        if folder.exists():
            return
        say(f"setting up Python and NumPy for '{platform.name}'")
        (tree.extend if tree else apt.install)(["python3-numpy"])
        python = Path(tree.root if tree else "/", "usr", "bin", "python3")
        call([*platform.starter, python, "-c", f"import {_COMMON_MODULES}"], quiet=True)
        partial = folder.with_suffix(".partial")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True)
        # A config names the Python that CMake found, which may be of any version.
        versions = (f"3.{minor}" for minor in range(8, sys.version_info.minor + 10))
        for version in ("", "3", *versions):
            (partial / f"python{version}").symlink_to(python)
        partial.rename(folder)


def offer(platform: Platform) -> None:
    """For an emulated platform. Most suites need no NumPy, so a failure is no error."""
    if platform.emulator:
        try:
            provide(platform)
        except (UserError, OSError) as error:
            say(f"carrying on without NumPy for '{platform.name}': {error}")
