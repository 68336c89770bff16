"""Writes the small files through which a command reaches a tool.

A launcher is a file with a tool's name that starts the tool in the right way. It is
normally run by the recorder, tools/record, which we talk to through files of fields.
"""

from __future__ import annotations

import collections
import os
import shlex
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from .. import whole_file

#: Where there is no recorder, each launcher that is called adds a line to this file.
_CALLS = "calls"


def write_fields(file: Path, fields: Iterable[tuple[str, object]]) -> None:
    """tools/record/Fields.h describes the format."""
    whole_file.write(file, os.fsencode("".join(f"{k}\0{v}\0" for k, v in fields)))


def read_fields(file: Path) -> dict[str, list[str]]:
    """The values of each tag. A tag that is absent has an empty list."""
    words = os.fsdecode(file.read_bytes()).split("\0")
    fields = collections.defaultdict(list)
    for tag, value in zip(words[::2], words[1::2]):
        fields[tag].append(value)
    return fields


def calling_by_name(module: str, function: str) -> list[str]:
    """A command that calls one of our functions with its further arguments."""
    code = (
        f"import sys; sys.path.insert(0, sys.argv[1]); import {module}; "
        f"{module}.{function}(*sys.argv[2:])"
    )
    return [sys.executable, "-IBc", code, str(Path(__file__).resolve().parents[2])]


def calling(function: Callable[..., object]) -> list[str]:
    return calling_by_name(function.__module__, function.__name__)


def write(
    folder: Path, name: str, argv: Sequence[str], preamble: Sequence[str] = ()
) -> None:
    """Writes a shell script that runs `argv` with the script's own arguments."""
    lines = ["#!/bin/sh", *preamble, f'exec {shlex.join(argv)} "$@"']
    (folder / name).write_bytes(os.fsencode("".join(f"{line}\n" for line in lines)))
    (folder / name).chmod(0o700)


def write_unrecorded(folder: Path, name: str, command: Mapping[str, list[str]]) -> None:
    """Writes a launcher that does without the recorder, and only notes its call."""
    preamble = []
    if command["tool"]:
        record = '"${0%/*}/../../now/record"'
        call = shlex.quote(f"{folder.name}/{name}")
        preamble.append(f"[ ! -d {record} ] || echo {call} >>{record}/{_CALLS}")
    for refusal in command["refusal"]:
        message = shlex.quote(f"mlir-endian: error: {refusal}")
        preamble.append(f"echo {message} >&2; exit 2")
    write(folder, name, ["env", *command["set"], *command["word"]], preamble)


def read_calls(record: Path) -> list[list[str]]:
    """The folder and the name of each such launcher that was called."""
    text = (record / _CALLS).read_text() if (record / _CALLS).exists() else ""
    return [line.split("/") for line in text.splitlines()]
