"""The platforms that `mlir-endian setup` can make, as data."""

from __future__ import annotations

import dataclasses

#: The suite that stands for whatever this machine's own apt sources list.
OWN_RELEASE = ""
UNSTABLE = "unstable"

#: Each of these has the platforms native-N and s390x-N.
VERSIONS = (
    21,
    22,
    23,
)


@dataclasses.dataclass(frozen=True)
class Recipe:
    llvm: int
    #: Debian's name for the processor, or None for this machine's.
    arch: str | None
    #: The platform that `--compare` and `diff` take to be right.
    reference: str = "native"
    #: Where to get the packages. The first suite that delivers them wins.
    suites: tuple[str, ...] = (OWN_RELEASE, UNSTABLE)


RECIPES = {
    "native": Recipe(19, None),
    "s390x": Recipe(19, "s390x"),
    "mlir22": Recipe(22, None),
    **{
        f"{arch or 'native'}-{llvm}": Recipe(llvm, arch, f"native-{llvm}", (UNSTABLE,))
        for llvm in VERSIONS
        for arch in (None, "s390x")
    },
}
