"""Build a CMake project, unedited, for s390x and for this machine."""

from __future__ import annotations

import argparse
import os
import shlex
from collections.abc import Sequence
from pathlib import Path

from ..platform import locations
from ..platform.platforms import Platform
from ..project import building, cmake
from ..setup import provision
from . import add_project_arguments
from .platforms import load_pair, load_platform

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


def _command(args: argparse.Namespace, target: Platform, rest: Sequence[str]) -> str:
    """This very command, for a shell in any folder."""
    words = [locations.command_name(), "build", "-B", str(args.folder.absolute())]
    is_path = os.path.exists(args.platform) and args.platform != target.name
    words.append(f"--platform={target.file if is_path else args.platform}")
    words += [f"--target={name}" for name in args.target]
    words += [str(Path(args.source).absolute()), *rest]
    assignments = [f"{name}={value}" for name, value in cmake.variables().items()]
    if rest or assignments:
        words = ["env", "-C", os.getcwd(), *assignments, *words]
    return shlex.join(words)


def main(args: argparse.Namespace) -> int:
    # Our options may follow the source too, where CMake would take them for its own.
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--platform")
    parser.add_argument("-B", dest="folder", type=Path)
    parser.add_argument("--target", action="append")
    rest = parser.parse_known_args(args.rest, args)[1]
    load_platform(
        load_platform(args.platform, builds_it=True).reference, builds_it=True
    )
    target, reference = load_pair(args.platform)
    for platform in (reference, target):
        provision.provide_llvm_needs(platform)
    source = Path(args.source)
    command = _command(args, target, rest)
    request = building.Request(source.resolve(), rest, args.target, command)
    suites = building.build(target, reference, args.folder, request)
    folder = args.folder / target.name
    tests = [str(folder / suite) for suite in suites]
    tests = tests or [f"--platform={folder}", str(source / "test")]
    command = shlex.join([locations.command_name(), "lit", "--compare", *tests])
    print(f"To run the tests on both and compare them:\n  {command}")
    return 0
