"""Run lit tests on a platform, or compare their output on two."""

from __future__ import annotations

import argparse
from pathlib import Path

from .. import bazel
from ..errors import UserError
from . import (
    add_execution_arguments,
    add_platform_arguments,
    add_suite_arguments,
    apply_platform_python,
    harness_params,
    import_lit,
)
from .platforms import choose_platforms

EPILOG = """\
SUITE is a test, a folder of tests, or a build's folder with a site config.
A suite that 'mlir-endian build' made needs no --platform.
All other options are lit's, and any option may stand anywhere.

examples:
  List the tests whose output differs between s390x and this machine:
    mlir-endian lit --platform s390x --compare test
  Do so with the tools that 'mlir-endian build -B out' made:
    mlir-endian lit --compare out/s390x/test
  See how one test fails without the plugin:
    mlir-endian lit --platform s390x --stock -v test/fold.mlir
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTIONS] [LIT OPTIONS] SUITE..."
    add_platform_arguments(parser, default="native")
    # Unless one is named, a generated site config keeps its own.
    parser.set_defaults(platform=None, others=[])
    parser.add_argument(
        "--compare",
        action="store_true",
        help="also run on the reference platform, and list tests whose output differs",
    )
    parser.add_argument(
        "--reference",
        metavar="P",
        help="the platform to compare with (default: native, or native-N for s390x-N)",
    )
    parser.add_argument(
        "--known",
        metavar="FILE",
        help="with --compare: the tests that may differ, as lines of 'GLOB: reason'",
    )
    parser.add_argument(
        "--write-known",
        metavar="FILE",
        help="compare, and create or update a file for --known, keeping its reasons",
    )
    parser.add_argument(
        "--list-repaired",
        action="store_true",
        help="also run each test with --stock, and list those that need the plugin",
    )
    add_execution_arguments(parser)
    add_suite_arguments(parser)
    parser.add_argument(
        "--cache",
        metavar="DIR",
        help="keep results here, and rerun a test only when something it uses changes",
    )
    parser.add_argument(
        "--declare",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="with --only-sensitive: as for 'audit --declare'",
    )
    parser.add_argument(
        "--only-sensitive",
        action="store_true",
        help="run only the tests that may depend on byte order, as 'audit --list' says",
    )


def main(args: argparse.Namespace) -> int:
    platform, reference = choose_platforms(
        args.platform,
        args.reference,
        args.others,
        default="native",
        compare=bool(args.compare or args.write_known),
    )
    params = harness_params(args)
    if args.platform or platform.build_dir:
        params["endian_platform"] = str(platform.file)
    used = [platform]
    if reference:
        used.append(reference)
        # Otherwise a generated site config may yet choose another platform.
        params["endian_reference"] = str(reference.file) if args.reference else ""
        params["endian_compare"] = "1"
    elif args.known:
        raise UserError("--known needs --compare")
    if args.write_known and not Path(args.write_known).parent.is_dir():
        raise UserError(f"cannot write a file at '{args.write_known}'")
    params["endian_known"] = args.known or ""
    params["endian_write_known"] = args.write_known or ""
    params["endian_list_repaired"] = str(args.list_repaired)
    params["endian_cache"] = args.cache or ""
    if not args.others:
        raise UserError(
            "name a test or a folder of tests; see 'mlir-endian lit --help'"
        )

    apply_platform_python(args, *used)
    import_lit(platform)
    from ..harness import driver

    return driver.run(
        [*args.others, *bazel.take_lit_arguments()],
        params,
        only_sensitive=args.only_sensitive,
        declarations=args.declare,
    )
