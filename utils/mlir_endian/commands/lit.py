"""Run lit tests on a platform, or compare their output on two."""

from __future__ import annotations

import argparse
import contextlib
import dataclasses
import os
import re
from pathlib import Path

from .. import bazel, harness
from ..errors import UserError
from ..execution.recording import Invocation, Recording
from ..options import Options
from ..options import add_arguments as add_options
from .platforms import choose_platforms, in_build_of, provide_debugger, provide_python

EPILOG = """\
SUITE is a test, a folder of tests, or a folder that 'mlir-endian build' made.
The last has all the build's lit, GoogleTest and CTest tests, and needs no --platform.
All other options are lit's, and any option may stand anywhere.

examples:
  List the tests whose output differs between s390x and this machine:
    mlir-endian lit --platform s390x --compare test
  Do so with the tools that 'mlir-endian build -B out' made:
    mlir-endian lit --compare out/s390x
  See how one test fails without the plugin:
    mlir-endian lit --platform s390x --stock -v test/fold.mlir
"""

#: lit's options whose value may be the next word.
_TAKES_VALUE = re.compile(
    r"-[a-z]*[joD]|--(threads|workers|config-prefix|param|path|vg-arg|timeout|order"
    r"|(\S+-)?output|max-\S+|filter(-out)?|xfail(-not)?|unsupported(-not)?"
    r"|num-shards|run-shard|print-result-after)"
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTIONS] [LIT OPTIONS] SUITE..."
    add_options(parser, "lit", default_platform="native")
    parser.set_defaults(others=[])


def _split_off_paths(words: list[str]) -> tuple[list[str], list[str]]:
    """The paths of tests, and the rest. The paths choose the platform, and its lit."""
    paths, rest = [], []
    for before, word in zip(["", *words], words):
        if word.startswith("-") or _TAKES_VALUE.fullmatch(before):
            rest.append(word)
        else:
            paths.append(word)
    return paths, rest


def _backtrace(recording: Recording, crash: Invocation) -> list[str]:
    from ..debugger import backtraces

    # A test's worker cannot ask for a password.
    if os.geteuid() == 0:
        with contextlib.suppress(UserError):
            provide_debugger(recording.machine.platform)
    return backtraces.of(recording, crash).lines


def main(args: argparse.Namespace) -> int:
    options = Options.from_arguments(args)
    paths, arguments = _split_off_paths(args.others)
    target, reference = choose_platforms(
        options.platform,
        options.reference,
        paths,
        default="native",
        compare=options.compares,
    )
    if options.known and not options.compares:
        raise UserError("--known needs --compare")
    if options.write_known and not Path(options.write_known).parent.is_dir():
        raise UserError(f"cannot write a file at '{options.write_known}'")
    if not paths:
        raise UserError(
            "name a test or a folder of tests; see 'mlir-endian lit --help'"
        )
    # Where neither a flag nor a build names the platforms, a site config may.
    if options.platform or target.build_dir:
        options = dataclasses.replace(options, platform=str(target.file))
    if reference and (options.reference or target.build_dir):
        options = dataclasses.replace(options, reference=str(reference.file))
    provide_python(options, target, reference)

    harness.use_lit_of(target)
    from ..harness import driver

    arguments = [*in_build_of(target, paths), *arguments, *bazel.take_lit_arguments()]
    return driver.run(options, arguments, _backtrace)
