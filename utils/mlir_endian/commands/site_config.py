"""Write a lit site config that runs a folder of tests on a platform."""

from __future__ import annotations

import argparse
from pathlib import Path

from .. import platforms, site_config
from ..errors import UserError
from . import add_platform_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_platform_arguments(parser, default="native")
    parser.add_argument("source_root", type=Path, metavar="TESTS")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="the file to write; tests run in its folder (default: standard output)",
    )
    parser.add_argument("--name", help="the suite's name (default: the folder's)")
    parser.add_argument(
        "--config",
        type=Path,
        metavar="FILE",
        help="the suite's own lit.cfg.py (default: the one in TESTS, else ours)",
    )
    parser.add_argument(
        "--tool-dir",
        type=Path,
        action="append",
        default=[],
        metavar="DIR",
        help="a folder of tools that comes before the platform's; may be repeated",
    )


def main(args: argparse.Namespace) -> int:
    source_root = args.source_root.absolute()
    if not source_root.is_dir():
        raise UserError(f"no folder of tests at '{args.source_root}'")
    main_config = args.config or source_root / "lit.cfg.py"
    if args.config and not main_config.is_file():
        raise UserError(f"no lit config at '{args.config}'")
    text = site_config.render(
        name=args.name or source_root.name,
        platform=str(platforms.load(args.platform).file),
        source_root=source_root,
        exec_root=args.output and args.output.absolute().parent,
        main_config=main_config.absolute() if main_config.is_file() else None,
        tool_dirs=[folder.absolute() for folder in args.tool_dir],
        stock=args.stock,
    )
    if args.output:
        site_config.write(args.output, text)
    else:
        print(text, end="")
    return 0
