"""Configure a CMake project against a platform's MLIR and mlir-endian."""

from __future__ import annotations

import argparse
import subprocess

from ..project import building, cmake
from ..setup import provision
from .platforms import load_platform

EPILOG = """\
To build for two platforms at once, use 'mlir-endian build'.

examples:
  Configure a cross build, for 'cmake --build build-s390x':
    mlir-endian cmake --platform s390x my-project -GNinja -Bbuild-s390x
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--platform",
        default="native",
        metavar="P",
        help="a platform's name, file or build folder (default: %(default)s)",
    )
    parser.add_argument("source", metavar="SOURCE", help="the folder of CMakeLists.txt")
    parser.add_argument(
        "rest",
        nargs=argparse.REMAINDER,
        metavar="CMAKE ARGS...",
        help="passed on to CMake",
    ).required = False


def main(args: argparse.Namespace) -> int:
    platform = load_platform(args.platform)
    provision.provide_llvm_needs(platform)
    defines = cmake.defines(building.settings_for(platform))
    return subprocess.call(["cmake", "-S", args.source, *defines, *args.rest])
