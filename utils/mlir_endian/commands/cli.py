"""The `mlir-endian` command."""

from __future__ import annotations

import argparse
import importlib
import io
import os
import shlex
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from ..errors import TROUBLE, UserError, report

#: In the order in which a new user needs them.
_COMMANDS = (
    "setup",
    "build",
    "lit",
    "diff",
    "run",
    "audit",
    "doctor",
    "bundle",
    "cmake",
    "site-config",
)

_EPILOG = """\
A platform is a set of MLIR's tools and the way to run them. 'native' is this
machine's, and 's390x' is big-endian and runs under qemu.

For a command's options and more examples, see 'mlir-endian COMMAND --help'.
To convert TensorFlow and TFLite files, see 'endian-translate --help'.

examples:
  Get MLIR for both platforms:
    mlir-endian setup
  Build your project for both, and list the tests that differ:
    mlir-endian build -B out my-project
    mlir-endian lit --compare out/s390x
  Find out why one differs:
    mlir-endian diff out/s390x/test/fold.mlir
"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}; see '{self.prog} --help'")


class _ShowVersion(argparse.Action):
    def __call__(
        self, parser: argparse.ArgumentParser, *_: object, **__: object
    ) -> None:
        from ..platform import locations

        print(f"mlir-endian {locations.version()}")
        parser.exit()


def make_parsers(names: Sequence[str] = _COMMANDS) -> list[argparse.ArgumentParser]:
    """The parser of the whole command, and then that of each of `names`."""
    parser = _Parser(
        prog="mlir-endian",
        description="Make MLIR tests agree on big- and little-endian hosts.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "--version", action=_ShowVersion, nargs=0, help="print the version and exit"
    )
    subparsers = parser.add_subparsers(
        title="commands", metavar="COMMAND", required=True
    )
    for name in names:
        module = importlib.import_module(f".{name.replace('-', '_')}", __package__)
        subparser = subparsers.add_parser(
            name,
            help=module.__doc__,
            description=module.__doc__,
            epilog=module.EPILOG,
            formatter_class=parser.formatter_class,
            allow_abbrev=False,
        )
        module.add_arguments(subparser)
        subparser.set_defaults(main=module.main)
    return [parser, *subparsers.choices.values()]


def _parse(argv: list[str]) -> argparse.Namespace:
    # Importing every command would slow each one down.
    parser = make_parsers(argv[:1] if argv and argv[0] in _COMMANDS else _COMMANDS)[0]
    if argv[:1] == ["lit"]:
        # A build's check target leaves no other way to give options.
        argv = [*argv, *shlex.split(os.environ.pop("LIT_OPTS", ""))]
    args, others = parser.parse_known_args(argv)
    if others and "others" not in args:
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    args.others = others
    return args


def main(argv: list[str]) -> int:
    # A name or a tool's output may have what the terminal's encoding lacks.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        args = _parse(argv)
        status: int = args.main(args)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return TROUBLE
    except (UserError, OSError) as error:
        return report(error)
