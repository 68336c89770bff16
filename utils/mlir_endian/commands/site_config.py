"""Write a lit site config that runs a folder of tests on a platform."""

from __future__ import annotations

import argparse
import os
from pathlib import Path, PureWindowsPath
from typing import Any

from .. import options
from ..errors import UserError
from ..harness import site_config
from .platforms import load_platform

EPILOG = """\
examples:
  Let plain lit run the folder 'test' on s390x, as 'lit out':
    mlir-endian site-config --platform s390x -o out/lit.site.cfg.py test
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_arguments(parser, "site-config", default_platform="native")
    parser.set_defaults(endian_platform="native")
    parser.add_argument(
        "source_root", nargs="?", type=Path, metavar="TESTS", help="the folder of tests"
    )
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
        help="the suite's own lit.cfg.py (default: that of TESTS, or a generic one)",
    )
    parser.add_argument(
        "--tool-dir",
        type=Path,
        action="append",
        default=[],
        metavar="DIR",
        help="look for tools here before the platform's own; may be repeated",
    )
    parser.add_argument(
        "--bazel",
        action="store_true",
        help="paths count from the workspace and are found in the test's runfiles; "
        "TESTS defaults to the test's package",
    )
    parser.add_argument(
        "--windows",
        action="store_true",
        help="write a config for a Windows machine, taking paths as they are given",
    )
    parser.add_argument(
        "--lit-tools-dir",
        type=Path,
        metavar="DIR",
        help="on Windows, the folder with sed and grep (default: msys2's)",
    )


def _paths_here(args: argparse.Namespace) -> dict[str, Any]:
    source_root = args.source_root.absolute()
    if not source_root.is_dir():
        raise UserError(f"no folder of tests at '{args.source_root}'")
    if args.config and not args.config.is_file():
        raise UserError(f"no lit config at '{args.config}'")
    return {
        "name": args.name or source_root.resolve().name,
        "platform": str(load_platform(args.endian_platform).file),
        "source_root": source_root,
        "exec_root": args.output and args.output.absolute().parent,
        "main_config": args.config and args.config.absolute(),
        "tool_dirs": [folder.absolute() for folder in args.tool_dir],
    }


def _paths_elsewhere(args: argparse.Namespace) -> dict[str, Any]:
    """Another machine, or a sandbox, will look these up."""
    return {
        "name": args.name or PureWindowsPath(args.source_root or "").name or "tests",
        "platform": args.endian_platform,
        "source_root": args.source_root,
        "main_config": args.config,
        "tool_dirs": args.tool_dir,
    }


def main(args: argparse.Namespace) -> int:
    if args.source_root is None and not args.bazel:
        raise UserError("name a folder of tests; see 'mlir-endian site-config --help'")
    paths = _paths_elsewhere if args.bazel or args.windows else _paths_here
    text = site_config.render(
        **paths(args),
        stock=bool(args.endian_stock),
        runfiles=args.bazel,
        windows=args.windows or os.name == "nt",
        lit_tools_dir=args.lit_tools_dir,
    )
    if args.output:
        site_config.write(args.output, text)
    else:
        print(text, end="")
    return 0
