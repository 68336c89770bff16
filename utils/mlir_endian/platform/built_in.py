"""The platforms and trees that `mlir-endian setup` can make."""

from __future__ import annotations

import dataclasses
import re
import shlex
from pathlib import Path

from ..errors import UserError
from . import locations

#: Each of these has the platforms native-N and s390x-N.
VERSIONS = (
    21,
    22,
    23,
)

#: The suite that stands for whatever this machine's own apt sources list.
OWN_RELEASE = ""
UNSTABLE = "unstable"

#: The name of a folder of unpacked packages: their suite, MLIR and processor, and
#: a digest of what `build --with` has added.
TREE_NAME = re.compile(
    r"(?:(unstable)-)?(?:mlir-(\d+)|(?<=-)qemu)-([a-z0-9]+)(?:-with-([0-9a-f]+))?"
)

#: Where such a tree has scripts that start the added programs on this machine.
ADDED_PROGRAMS = Path("usr", "libexec", "added-programs")


@dataclasses.dataclass(frozen=True)
class BuiltIn:
    llvm: int
    #: Debian's name for the processor, or None for this machine's.
    arch: str | None
    #: The platform that `--compare` and `diff` take to be right.
    reference: str = "native"

    @property
    def suites(self) -> tuple[str, ...]:
        """Where its packages come from. The first suite that delivers them wins."""
        return (OWN_RELEASE, UNSTABLE) if self.reference == "native" else (UNSTABLE,)


PLATFORMS = {
    "native": BuiltIn(19, None),
    "s390x": BuiltIn(19, "s390x"),
    "mlir22": BuiltIn(22, None),
    **{
        f"{arch or 'native'}-{llvm}": BuiltIn(llvm, arch, f"native-{llvm}")
        for llvm in VERSIONS
        for arch in (None, "s390x")
    },
}

#: Platforms for which Debian has a cross compiler but no MLIR, by qemu's name for
#: the processor, with the compiler's.
WITHOUT_MLIR = {"ppc64": "powerpc64", "sparc64": "sparc64"}

NAMES = (*PLATFORMS, *WITHOUT_MLIR)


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
