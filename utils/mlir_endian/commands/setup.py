"""Get MLIR and qemu from Debian, and build the plugin for each platform."""

from __future__ import annotations

import argparse

from ..platform import built_in, platforms
from ..setup import provision

EPILOG = """\
Missing packages are installed with apt, through sudo unless you are root.
MLIR and qemu are unpacked into ~/.cache/mlir-endian.
MLIR_ENDIAN_OFFLINE=1 forbids apt, sudo and downloads.

examples:
  Set up MLIR 19 for this machine and for s390x:
    mlir-endian setup
  Do the same with MLIR 23:
    mlir-endian setup native-23 s390x-23
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "platforms",
        nargs="*",
        default=platforms.BUILT_IN,
        metavar="PLATFORM",
        help=f"{', '.join(built_in.NAMES)} (default: native s390x); "
        "or gdb, for 'run --gdb'",
    )
    parser.add_argument(
        "--tests", action="store_true", help="also build mlir-endian's own tests"
    )
    parser.add_argument(
        "--print-newest",
        action="store_true",
        help="only print the newest MLIR that Debian unstable has for both processors",
    )


def main(args: argparse.Namespace) -> int:
    if args.print_newest:
        print(provision.newest_version())
    else:
        provision.set_up(args.platforms, tests=args.tests)
    return 0
