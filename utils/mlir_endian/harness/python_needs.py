"""Tells whether a test needs a Python other than the platform's."""

from __future__ import annotations

import importlib.machinery
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from ..execution.recording import Invocation, Recording

#: What Python says of a package, a library or a syntax that it does not have.
_COMPLAINT = re.compile(
    rb"^(ModuleNotFound|Import|Syntax)Error: |: No module named "
    rb"|^OSError: .*(cannot open shared object|ELF)",
    re.M,
)

_IMPORT = re.compile(r"(?:^|;)\s*(?:import|from)\s+(\w+)", re.M)


def _imports(invocation: Invocation) -> Iterator[str]:
    """Those of its script, or of its -c option."""
    for word in invocation.words[:2]:
        script = Path(invocation.folder, word)
        is_script = word.endswith(".py") and "\n" not in word and script.is_file()
        text = script.read_text(errors="replace") if is_script else word
        yield from _IMPORT.findall(text)


def _is_only_here(module: str, python: Path) -> bool:
    """A script may catch the error, and go on in another way."""
    find = importlib.machinery.PathFinder.find_spec
    here = [folder for folder in sys.path if folder.endswith("-packages")]
    there = map(str, python.resolve().parents[1].glob("lib/python3*/*-packages"))
    return bool(find(module, here)) and not find(module, list(there))


def are_unmet(recording: Recording) -> bool:
    """Whether the platform's Python lacked something, going by a run's results."""
    python = recording.machine.python
    assert python
    for invocation in recording.invocations:
        if invocation.is_python and (
            any(map(_COMPLAINT.search, invocation.streams.values()))
            or any(_is_only_here(module, python) for module in _imports(invocation))
        ):
            return True
    return False
