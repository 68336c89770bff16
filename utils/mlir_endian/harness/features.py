"""lit features that describe the tool under test instead of Python's host."""

from __future__ import annotations

import copy
import re
from collections.abc import Iterable
from typing import Any

from ..platform.platforms import Platform

_ABOUT_THE_MACHINE = re.compile(
    r"(host|target)(=.*|-byteorder-.*)|target-(x86|x86_64|aarch64|arm)|"
    r"x86_64-(linux|apple)|native|.*-native-target"
)

_LLVM_TARGETS = {
    "s390x": "SystemZ",
    "x86_64": "X86",
    "aarch64": "AArch64",
    "powerpc": "PowerPC",
    "ppc": "PowerPC",
    "sparc": "Sparc",
    "riscv": "RISCV",
}


def llvm_target(platform: Platform) -> str:
    """LLVM's name for the platform's back end, if we know it."""
    matches = (n for cpu, n in _LLVM_TARGETS.items() if platform.triple.startswith(cpu))
    return next(matches, "")


def _describe(features: Iterable[str], triple: str, byte_order: str) -> set[str]:
    result = {f for f in features if not _ABOUT_THE_MACHINE.fullmatch(f)}
    for role in ("host", "target"):
        result |= {f"{role}={triple}", f"{role}-byteorder-{byte_order}-endian"}
    cpu = triple.split("-")[0]
    if cpu in ("x86_64", "aarch64"):
        result.add(f"target-{cpu}")
    if cpu == "x86_64" and "-linux" in triple:
        result.add("x86_64-linux")
    return result | {"native"}


def for_platform(features: Iterable[str], platform: Platform) -> set[str]:
    features = set(features)
    result = _describe(features, platform.triple, platform.byte_order)
    if any(feature.endswith("-native-target") for feature in features):
        result.add(f"{llvm_target(platform).lower()}-native-target")
    return result


def as_little_endian(test: Any, platform: Platform) -> Any:
    """A copy of `test`, on a little-endian processor that no test can name.

    A marker that holds on the platform but not on this copy is there for byte order.
    """
    system = platform.triple.partition("-")[2].replace("aix", "unix")
    test = copy.copy(test)
    config = test.config = copy.copy(test.config)
    features = _describe(config.available_features, f"unnamed-{system}", "little")
    config.available_features = features
    return test
