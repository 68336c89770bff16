"""Run a lit suite on a platform, unedited and without writing to its sources."""

from __future__ import annotations

import argparse
import importlib.util
import sys
from pathlib import Path

from .. import bazel_options, platforms
from ..errors import UserError
from . import add_platform_arguments

_OWN_OPTIONS = (
    "--platform",
    "--stock",
    "--compare",
    "--reference",
    "--only-sensitive",
    "--cold",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_platform_arguments(parser, default="native")
    # Unless one is named, a generated site config keeps its own.
    parser.set_defaults(platform=None)
    parser.add_argument(
        "--compare",
        action="store_true",
        help="also run the reference platform, and list tests whose output differs",
    )
    parser.add_argument(
        "--reference",
        metavar="P",
        help="the platform to compare with (default: native, or native-N for s390x-N)",
    )
    parser.add_argument(
        "--only-sensitive",
        action="store_true",
        help="run just the tests that 'audit --list' names",
    )
    parser.add_argument(
        "--cold", action="store_true", help="start the emulator anew for each command"
    )
    parser.add_argument(
        "suite",
        metavar="SUITE",
        help="a test, a folder of tests, or a build's folder with a site config",
    )
    parser.add_argument(
        "lit_arguments", nargs=argparse.REMAINDER, metavar="LIT ARGS..."
    )


def main(args: argparse.Namespace) -> int:
    for argument in args.lit_arguments:
        if argument.partition("=")[0] in _OWN_OPTIONS:
            raise UserError(f"put {argument} before the suite; what follows is lit's")
    platform = platforms.load(args.platform or "native")
    params = {"endian_cold": str(args.cold)}
    if args.platform:
        params["endian_platform"] = str(platform.file)
    if args.stock:
        params["endian_stock"] = "1"
    if args.compare:
        reference = platforms.load_reference(platform, args.reference)
        params["endian_reference"] = str(reference.file)

    if platform.lit_dir:
        sys.path.insert(0, str(platform.lit_dir))
    if not importlib.util.find_spec("lit"):
        raise UserError(
            f"cannot import lit; install it, or set lit_dir in {platform.file}"
        )
    from ..harness import driver

    # lit would leave .pyc files of the suite's helper modules in its sources.
    sys.dont_write_bytecode = True
    arguments = [*args.lit_arguments, *bazel_options.take_lit_arguments()]
    return driver.run(
        Path(args.suite), arguments, params, only_sensitive=args.only_sensitive
    )
