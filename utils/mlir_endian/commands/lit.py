"""Run a lit suite on a platform, unedited and without writing to its sources."""

from __future__ import annotations

import argparse
import importlib.util
import sys
from pathlib import Path

from .. import bazel, platforms
from ..errors import UserError
from . import add_platform_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_platform_arguments(parser, default="native")
    parser.add_argument(
        "--compare",
        action="store_true",
        help="also run the reference platform, and list tests whose output differs",
    )
    parser.add_argument(
        "--reference",
        default="native",
        metavar="P",
        help="the platform to compare with (default: %(default)s)",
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
    platform = platforms.load(args.platform)
    params = {
        "endian_platform": str(platform.file),
        "endian_stock": str(args.stock),
        "endian_cold": str(args.cold),
    }
    if args.compare:
        params["endian_reference"] = str(platforms.load(args.reference).file)

    if platform.lit_dir:
        sys.path.insert(0, str(platform.lit_dir))
    if not importlib.util.find_spec("lit"):
        raise UserError(
            f"cannot import lit; install it, or set lit_dir in {platform.file}"
        )
    from ..harness import driver

    # lit would leave .pyc files of the suite's helper modules in its sources.
    sys.dont_write_bytecode = True
    arguments = [*args.lit_arguments, *bazel.take_lit_arguments()]
    return driver.run(
        Path(args.suite), arguments, params, only_sensitive=args.only_sensitive
    )
