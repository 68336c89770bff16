"""Build a CMake project, unedited, for s390x and for this machine."""

from __future__ import annotations

import argparse
from pathlib import Path

from ..platform import platforms
from ..project import building
from ..setup import provision
from . import add_project_arguments

EPILOG = """\
examples:
  Build into out/native and out/s390x:
    mlir-endian build -B out my-project
  Build one tool against MLIR 23, with an argument for CMake:
    mlir-endian build --platform s390x-23 --target foo-opt . -DFOO_PYTHON=OFF
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--platform",
        default="s390x",
        metavar="P",
        help="the big-endian platform, such as s390x-23 for MLIR 23 "
        "(default: %(default)s)",
    )
    parser.add_argument(
        "-B",
        dest="folder",
        type=Path,
        default=Path("build-endian"),
        metavar="DIR",
        help="where to put a build folder for each platform (default: %(default)s)",
    )
    parser.add_argument(
        "--target",
        action="append",
        default=[],
        metavar="T",
        help="build only this target; may be repeated",
    )
    add_project_arguments(parser)


def _set_up(name: str) -> platforms.Platform:
    try:
        return platforms.load(name)
    except platforms.NotBuilt as error:
        provision.set_up([error.name])
        return platforms.load(name)


def main(args: argparse.Namespace) -> int:
    # Our options may follow the source too, where CMake would take them for its own.
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--platform")
    parser.add_argument("-B", dest="folder", type=Path)
    parser.add_argument("--target", action="append")
    rest = parser.parse_known_args(args.rest, args)[1]
    platform = _set_up(args.platform)
    _set_up(platform.reference)
    command = building.build(
        platform, Path(args.source), args.folder, rest, args.target
    )
    print(f"To run the tests on both and compare them:\n  {command}")
    return 0
