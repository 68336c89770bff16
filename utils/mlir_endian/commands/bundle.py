"""Pack two platforms and qemu into an archive that needs only Python."""

from __future__ import annotations

import argparse
from pathlib import Path

from ..setup import bundle
from .platforms import load_pair

EPILOG = """\
examples:
  Pack what a CI job needs to compare s390x with x86-64:
    mlir-endian bundle --platform s390x -o bundle.tar.xz
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--platform",
        default="s390x",
        metavar="P",
        help="a platform's name, file or build folder (default: %(default)s)",
    )
    parser.add_argument(
        "--reference",
        metavar="P",
        help="the platform to compare with (default: native, or native-N for s390x-N)",
    )
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        type=Path,
        metavar="FILE",
        help=f"the archive; its name ends in {' or '.join(bundle.SUFFIXES)}",
    )


def main(args: argparse.Namespace) -> int:
    platform, reference = load_pair(args.platform, args.reference)
    bundle.write(platform, reference, args.output)
    return 0
