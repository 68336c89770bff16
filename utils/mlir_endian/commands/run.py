"""Run one tool on a platform, as if it were installed here."""

from __future__ import annotations

import argparse
import os
import signal

from .. import platforms, tools
from . import add_platform_arguments, add_tool_arguments, split_tool_command


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_platform_arguments(parser, default="native")
    add_tool_arguments(parser)


def main(args: argparse.Namespace) -> int:
    tool, arguments = split_tool_command(args)
    command = tools.command(platforms.load(args.platform), tool, stock=args.stock)
    argv = command.argv + arguments
    if os.name == "nt":
        import subprocess

        return subprocess.call(argv, env={**os.environ, **command.env})
    # Python ignores these signals, and the tool would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.execvpe(argv[0], argv, {**os.environ, **command.env})
