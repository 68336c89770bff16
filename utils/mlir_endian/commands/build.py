"""Build a CMake or Bazel project, unedited, for s390x and for this machine."""

from __future__ import annotations

import argparse
import copy
import os
import shlex
from collections.abc import Sequence
from pathlib import Path

from ..errors import UserError
from ..platform import built_in, locations, versions
from ..platform.platforms import Platform
from ..project import building, cmake, existing, workspace
from ..setup import advice, packages, provision
from .platforms import load_pair, load_platform

EPILOG = """\
examples:
  Build into out/native and out/s390x:
    mlir-endian build -B out my-project
  Build one tool against MLIR 23, with an argument for CMake:
    mlir-endian build --platform s390x-23 --target foo-opt . -DFOO_PYTHON=OFF
  Build a project that needs SQLite and Python's headers:
    mlir-endian build --with libsqlite3-dev --with python3-dev my-project
  Build only out/s390x, to compare with the build that you have:
    mlir-endian build -B out --reference my-build
  Build the tests of a Bazel workspace, with an argument for Bazel:
    mlir-endian build -B out --target //tests/... my-workspace --config=clang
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
        help="build only this target, or Bazel's pattern; may be repeated",
    )
    parser.add_argument(
        "--with",
        dest="packages",
        action="append",
        default=[],
        metavar="PACKAGE",
        help="add a Debian package, such as libsqlite3-dev, for both sides of this "
        "build alone; may be repeated",
    )
    parser.add_argument(
        "--reference",
        type=Path,
        metavar="DIR",
        help="a native build that you have: take its source and options, "
        "and build only the other side",
    )
    parser.add_argument(
        "source",
        nargs="?",
        type=Path,
        metavar="SOURCE",
        help="the folder of CMakeLists.txt, MODULE.bazel or WORKSPACE",
    )
    parser.add_argument(
        "rest",
        nargs=argparse.REMAINDER,
        metavar="ARGS...",
        help="passed on to CMake or Bazel",
    ).required = False


def _command(args: argparse.Namespace, target: Platform, rest: Sequence[str]) -> str:
    """This very command, for a shell in any folder."""
    words = [locations.command_name(), "build", "-B", str(args.folder.absolute())]
    is_path = os.path.exists(args.platform) and args.platform != target.name
    words.append(f"--platform={target.file if is_path else args.platform}")
    words += [f"--target={name}" for name in args.target]
    words += [f"--with={name}" for name in args.packages]
    if args.reference:
        return shlex.join([*words, f"--reference={args.reference.absolute()}"])
    words += [str(args.source.absolute()), *rest]
    assignments = [f"{name}={value}" for name, value in cmake.variables().items()]
    if rest or assignments:
        words = ["env", "-C", os.getcwd(), *assignments, *words]
    return shlex.join(words)


def _other_arguments(args: argparse.Namespace) -> list[str]:
    """Our options may follow the source too, among those for CMake or Bazel."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--platform")
    parser.add_argument("-B", dest="folder", type=Path)
    parser.add_argument("--target", action="append")
    parser.add_argument("--with", dest="packages", action="append")
    parser.add_argument("--reference", type=Path)
    return parser.parse_known_args(args.rest, args)[1]


def _source(args: argparse.Namespace, rest: Sequence[str]) -> Path:
    if not args.reference:
        if not args.source:
            raise UserError("name the folder of the project, or give --reference")
        return Path(args.source).resolve()
    source = existing.source_of(args.reference)
    if args.source and args.source.resolve() != source.resolve():
        raise UserError(
            f"'{args.reference}' is a build of {source}, not of '{args.source}'"
        )
    if rest:
        raise UserError(
            f"both sides take their options from '{args.reference}'; "
            f"configure that with {shlex.join(rest)}, and leave it out here"
        )
    return source


def _advice(
    error: cmake.ConfigureError,
    args: argparse.Namespace,
    rest: Sequence[str],
    target: Platform,
    reference: Platform,
) -> str:
    """What to try after a failed configure. It is empty if we do not know."""
    changed = copy.copy(args)
    if llvm := advice.wanted_mlir(error.output, versions.of_platform(target)):
        text = f". The project asks for MLIR {llvm}, and {built_in.describe_versions()}"
        if llvm not in built_in.TARGETS:
            return f"{text}. For another, build LLVM, and give that as --platform"
        changed.platform = built_in.TARGETS[llvm]
    else:
        failed = target if error.build.name == target.name else reference
        if not (names := advice.wanted_packages(error, failed, target)):
            return ""
        changed.packages = [*args.packages, *names]
        text = f". It seems to need {', '.join(names)}"
    return f"{text}. Try:\n  {_command(changed, target, rest)}"


def _say_how_to_test(tests: Sequence[str]) -> int:
    command = shlex.join([locations.command_name(), "lit", "--compare", *tests])
    print(f"To run the tests on both and compare them:\n  {command}")
    return 0


def main(args: argparse.Namespace) -> int:
    rest = _other_arguments(args)
    source = _source(args, rest)
    named = load_platform(args.platform, builds_it=True)
    load_platform(named.reference, builds_it=True)
    target, reference = load_pair(args.platform)
    for platform in (reference, target):
        provision.provide_llvm_needs(platform)
    command = _command(args, target, rest)
    programs = None
    if args.packages:
        target, reference = packages.add(args.packages, target, reference)
        programs = reference.packages and reference.packages / built_in.ADDED_PROGRAMS
    request = building.BuildRequest(
        source,
        rest,
        args.target,
        command,
        wants_debug_info=not args.reference,
        added_programs=programs,
    )
    tests = [str(args.folder / target.name)]
    if not args.reference and workspace.is_meant(source, args.target):
        workspace.build(target, reference, args.folder, request)
        return _say_how_to_test(tests)
    try:
        if args.reference:
            side = existing.build(
                target, reference, args.reference, args.folder, request
            )
        else:
            side = building.build(target, reference, args.folder, request)
    except cmake.ConfigureError as error:
        what_to_try = _advice(error, args, rest, target, reference)
        raise UserError(f"{error}{what_to_try}") from None
    if not side.has_lit_suite and any((source / "test").rglob("*.mlir")):
        tests.append(str(source / "test"))
    return _say_how_to_test(tests)
