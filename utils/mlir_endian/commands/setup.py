"""Install, unpack and build what the built-in platforms need (Debian 12)."""

from __future__ import annotations

import argparse

from .. import platforms, provision


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "platforms",
        nargs="*",
        default=platforms.BUILT_IN,
        metavar="PLATFORM",
        help="native, s390x or mlir22 (default: the first two)",
    )
    parser.add_argument("--tests", action="store_true", help="also build the tests")


def main(args: argparse.Namespace) -> int:
    provision.set_up(args.platforms, tests=args.tests)
    return 0
