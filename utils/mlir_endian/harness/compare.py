"""Reads what record.sh kept of a test's tool runs, and tells two runs apart."""

from __future__ import annotations

import difflib
import hashlib
import itertools
import os
import re
import shlex
from pathlib import Path

#: For each command line, the outputs of its runs. Pipelines start in any order.
Recording = dict[str, list[bytes]]

#: What says where or how a tool ran, but nothing about its result.
_NOISE = re.compile(
    rb"(?<=\[thread )[^\]\n]*(?=\])|"
    rb"(?<![^\s'\"])[^\s'\"]*/(?=[\w-]+-(opt|translate|runner)\b)|"
    rb"^(qemu|warning: failed to compute relocation): .*\n|"
    rb"(?<=PLEASE submit a bug report)(?s:.*)",
    re.MULTILINE,
)

_SHOWN_LINES = 12
_SHOWN_COLUMNS = 160


def read(folder: Path, own_paths: list[str], run_folder: Path) -> Recording:
    """Leaves out the paths that differ from one platform, or run, to the next."""
    temporary = re.compile(re.escape(os.fsencode(run_folder)) + rb"/(links/)?[^/\s\0]+")

    def normalize(data: bytes) -> bytes:
        for path in own_paths:
            data = data.replace(os.fsencode(path), b"<platform>")
        return temporary.sub(b"<temporary>", data)

    recording: Recording = {}
    for file in folder.glob("*.command"):
        words = os.fsdecode(normalize(file.read_bytes())).split("\0")[:-1]
        output = file.with_suffix(".output").read_bytes()
        if not output.startswith(b"ML\xefR"):
            output = _NOISE.sub(b"", normalize(output))
        recording.setdefault(shlex.join(words), []).append(output)
    return {command: sorted(outputs) for command, outputs in recording.items()}


def digest(recording: Recording) -> dict[str, str]:
    return {
        command: " ".join(hashlib.sha256(output).hexdigest() for output in outputs)
        for command, outputs in recording.items()
    }


def differing_commands(first: Recording, second: Recording) -> list[str]:
    """Commands that only one run reached tell no more than its verdict does."""
    return sorted(c for c in first.keys() & second.keys() if first[c] != second[c])


def _show(ours: bytes, theirs: bytes, names: tuple[str, str]) -> str:
    if b"\0" in ours + theirs:
        at = len(os.path.commonprefix([ours, theirs]))
        return "".join(
            f"  {name}, from byte {at}: {data[at : at + 16].hex(' ')}\n"
            for name, data in zip(names, (theirs, ours))
        )
    old, new = (d.decode(errors="replace").splitlines() for d in (theirs, ours))
    # Comparing lines takes quadratic time, so look only where they first differ.
    start = len(list(itertools.takewhile(lambda p: p[0] == p[1], zip(old, new))))
    old, new = old[start : start + _SHOWN_LINES], new[start : start + _SHOWN_LINES]
    column = len(os.path.commonprefix([*old[:1], *new[:1]]))
    left = column - _SHOWN_COLUMNS // 2 if column > _SHOWN_COLUMNS else 0
    text = f"  from line {start + 1} (-{names[0]}, +{names[1]}):\n"
    for line in difflib.unified_diff(old, new, n=0):
        if not line.startswith(("--- ", "+++ ", "@@")):
            text += f"  {line[0]}{line[1 + left :][:_SHOWN_COLUMNS]}\n"
    return text


def describe(
    command: str, ours: Recording, theirs: Recording, names: tuple[str, str]
) -> str:
    """`names` are those of the reference platform and of the one under test."""
    pairs = itertools.zip_longest(ours[command], theirs[command], fillvalue=b"")
    first = next(
        (a, b) for a, b in pairs if a != b or len(ours[command]) != len(theirs[command])
    )
    return f"The output differs:\n  {command}\n{_show(*first, names)}"
