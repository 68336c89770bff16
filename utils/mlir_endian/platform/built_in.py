"""The platforms and trees that `mlir-endian setup` can make."""

from __future__ import annotations

import dataclasses
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from ..errors import UserError
from . import locations

#: The suite that stands for whatever this machine's own apt sources list.
OWN_RELEASE = ""
UNSTABLE = "unstable"
EXPERIMENTAL = "experimental"
DEBIAN_13 = "trixie"

#: The MLIR of the platforms `native` and `s390x`.
DEFAULT_VERSION = 19

#: Each of these has the platforms native-N and s390x-N, from one of its suites.
VERSIONS = {
    21: (UNSTABLE, DEBIAN_13),
    22: (UNSTABLE, DEBIAN_13),
    23: (UNSTABLE, DEBIAN_13),
    24: (UNSTABLE, EXPERIMENTAL),
}

#: The name of a folder of unpacked packages: their suite, MLIR and processor, and
#: a digest of what `build --with` has added.
TREE_NAME = re.compile(
    rf"(?:(?P<suite>{UNSTABLE}|{EXPERIMENTAL}|{DEBIAN_13})-)?"
    r"(?:mlir-(?P<llvm>\d+)|(?<=-)qemu)-(?P<arch>[a-z0-9]+)"
    r"(?:-with-(?P<addition>[0-9a-f]+))?"
)

#: In such a tree: scripts that start each added program on this machine, and links to
#: the programs of the packages that the user has named.
ADDED_PROGRAMS = Path("usr", "libexec", "added-programs")
NAMED_PROGRAMS = Path("usr", "libexec", "named-programs")


@dataclasses.dataclass(frozen=True)
class BuiltIn:
    llvm: int
    #: Debian's name for the processor, or None for this machine's.
    arch: str | None
    #: The platform that `--compare` and `diff` take to be right.
    reference: str = "native"
    #: Where its packages come from. The first suite that delivers them wins.
    suites: tuple[str, ...] = (OWN_RELEASE, UNSTABLE, DEBIAN_13)


PLATFORMS = {
    "native": BuiltIn(DEFAULT_VERSION, None),
    "s390x": BuiltIn(DEFAULT_VERSION, "s390x"),
    "mlir22": BuiltIn(22, None),
    **{
        f"{arch or 'native'}-{llvm}": BuiltIn(llvm, arch, f"native-{llvm}", suites)
        for llvm, suites in VERSIONS.items()
        for arch in (None, "s390x")
    },
}

#: The big-endian platform for each version of MLIR.
TARGETS = {each.llvm: name for name, each in PLATFORMS.items() if each.arch}

#: Platforms for which Debian has a cross compiler but no MLIR, by qemu's name for
#: the processor, with the compiler's.
WITHOUT_MLIR = {"ppc64": "powerpc64", "sparc64": "sparc64"}

NAMES = (*PLATFORMS, *WITHOUT_MLIR)


def describe_versions() -> str:
    """For someone who has asked for another."""
    listed = ", ".join(f"{llvm} ({name})" for llvm, name in TARGETS.items())
    return f"there are platforms for MLIR {listed}"


def advice_for_unknown(name: str, known: Sequence[str]) -> str:
    """What to say of a `name` that is none of the `known` platforms."""
    asks_for_version = re.fullmatch(r"(native|s390x|mlir)-?[\d.]+", name)
    if asks_for_version and not locations.bundled_platforms_dir():
        return describe_versions()
    return f"use {', '.join(known)}"


class NotSetUp(UserError):
    """A platform cannot be loaded until `mlir-endian setup NAME` has run."""

    def __init__(self, name: str, problem: str) -> None:
        command = shlex.join([locations.command_name(), "setup", name])
        super().__init__(f"{problem}; run: {command}")
        self.name, self.problem = name, problem


class NotBuilt(NotSetUp):
    def __init__(self, name: str) -> None:
        super().__init__(name, f"platform '{name}' is not built yet")


class TreeIsGone(NotSetUp):
    def __init__(self, tree: Path) -> None:
        super().__init__(tree.name, f"{tree} is gone")
