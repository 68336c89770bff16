"""One module for each subcommand, with `add_arguments`, `main` and `EPILOG`."""

from __future__ import annotations

import argparse

from ..errors import UserError


def add_tool_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "tool_command",
        nargs=argparse.REMAINDER,
        metavar="TOOL ARGS...",
        help="a tool's name or path; everything after it belongs to the tool",
    )


def split_tool_command(args: argparse.Namespace) -> tuple[str, list[str]]:
    words = args.tool_command
    if words[:1] == ["--"]:
        words = words[1:]
    if not words:
        raise UserError("name a tool to run, such as mlir-opt")
    return words[0], words[1:]
