"""Run one tool on a platform, as if it were installed here."""

from __future__ import annotations

import argparse
import dataclasses
import os
import signal
from pathlib import Path

from .. import errors
from ..execution import tools
from ..options import Options
from ..options import add_arguments as add_options
from ..platform import programs
from ..platform.arguments import input_file, parse
from ..platform.platforms import Platform
from . import add_tool_arguments, split_tool_command
from .platforms import load_platform, provide_debugger, provide_python

EPILOG = """\
examples:
  Run mlir-opt on s390x, with the plugin and without it:
    mlir-endian run --platform s390x mlir-opt a.mlir
    mlir-endian run --platform s390x --stock mlir-opt a.mlir
  Debug a tool that 'mlir-endian build -B out' made:
    mlir-endian run --platform out/s390x --gdb foo-opt a.mlir
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_options(parser, "run", default_platform="native")
    parser.add_argument(
        "--gdb", action="store_true", help="stop in the tool's main, under gdb"
    )
    for option, metavar, text in (
        ("-ex", "COMMAND", "with --gdb: a command for gdb to run once it has stopped"),
        ("-x", "FILE", "with --gdb: a file of gdb's commands"),
    ):
        parser.add_argument(
            option,
            f"-{option}",
            action="append",
            dest="gdb_options",
            default=[],
            type=f"{option}={{}}".format,
            metavar=metavar,
            help=text,
        )
    parser.add_argument(
        "-batch",
        "--batch",
        action="append_const",
        dest="gdb_options",
        const="-batch",
        help="with --gdb: exit after the commands of -ex and -x",
    )
    add_tool_arguments(parser)


def _debug(
    platform: Platform, command: tools.Command, words: list[str], options: list[str]
) -> int:
    from ..debugger.session import Session

    session = Session(platform, command, words, os.environ, Path.cwd())
    has_input = input_file(parse(words)) is None and not os.isatty(0)
    return session.interact(options, has_input=has_input)


def main(args: argparse.Namespace) -> int:
    tool, arguments = split_tool_command(args)
    options = Options.from_arguments(args)
    platform = load_platform(options.platform or "native")
    provide_python(options, platform)
    command = tools.command(platform, tool, options)
    words = [tools.own_libraries(platform, word) for word in arguments]
    if args.gdb:
        provide_debugger(platform)
        return _debug(platform, command, words, args.gdb_options)
    if args.gdb_options:
        raise errors.UserError(f"{args.gdb_options[0].split('=')[0]} needs --gdb")
    if platform.emulator or programs.is_script(command.program) or os.name == "nt":
        from ..execution import machine

        cold = dataclasses.replace(options, cold=True)
        status = machine.get(platform, cold).call(tool, words)
        errors.pass_on_signal(status)
        return status
    argv, env = command.argv + words, {**os.environ, **command.env}
    # Python ignores these signals, and the tool would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.execvpe(argv[0], argv, env)
