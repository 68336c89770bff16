"""Check the installation, or list the repairs that are active in a tool."""

from __future__ import annotations

import argparse
import collections
import os
import sys

from ..errors import UserError
from ..platform import locations, platforms
from ..setup import doctor
from . import add_tool_arguments, split_tool_command

EPILOG = """\
examples:
  Check every platform that is set up:
    mlir-endian doctor
  List the byte-order repairs that are active in a tool:
    mlir-endian doctor --platform out/s390x foo-opt
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--platform",
        action="append",
        metavar="P",
        help="a platform to check; may be repeated (default: every known one, or "
        "native for a tool)",
    )
    add_tool_arguments(parser)


def main(args: argparse.Namespace) -> int:
    possible = platforms.possible_names()
    for name in args.platform or ():
        if name not in possible and not os.path.exists(name):
            raise UserError(
                f"unknown platform '{name}'; use {', '.join(possible)}, or a path"
            )
    states: collections.Counter[str] = collections.Counter()

    def show(check: doctor.Check) -> None:
        states[check.state] += 1
        print(f"  {check.state:8} {check.piece}: {check.detail}", flush=True)
        if check.remedy:
            print(f"  {'':8} to mend: {check.remedy}", flush=True)

    prefix = locations.installed_prefix()
    print(f"installed in {prefix}" if prefix else f"checkout {locations.SOURCE_ROOT}")
    show(doctor.Check("Python", "ok", f"{sys.version.split()[0]}, {sys.executable}"))
    unnamed = ["native"] if args.tool_command else platforms.known_names()
    for name in args.platform or unnamed:
        print(f"platform {name}", flush=True)
        if args.tool_command:
            checks = doctor.check_tool(platforms.load(name), *split_tool_command(args))
        else:
            checks = doctor.check_platform(name)
        for check in checks:
            show(check)
    if states["problem"] or states["warning"]:
        print(f"Problems: {states['problem']}. Warnings: {states['warning']}.")
    else:
        print("Everything works.")
    return 1 if states["problem"] else 0
