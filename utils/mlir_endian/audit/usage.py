"""Sums up how a test's commands use its files, which decides what a finding means."""

from __future__ import annotations

import dataclasses
import glob
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from . import flags
from .constants import DEFAULT_HEX_THRESHOLD
from .declarations import Declarations
from .run_lines import RunLine
from .toolset import Repairs, Role, Toolset

#: A path that starts at the test, or at its folder.
_SOURCE_PATH = re.compile(r"%(?:/?([sSp])\b|\{/?([sSp]):real\})([^,}]*)")


@dataclasses.dataclass(frozen=True)
class Usage:
    """The defaults are for a file that any command may get."""

    is_tested: bool = False
    may_execute: bool = True
    #: The most elements that every command prints as a list, or -1 for any number.
    hex_threshold: int = DEFAULT_HEX_THRESHOLD
    #: Whether operations of unknown dialects can only be passed through.
    passes_unknown_ops: bool = False
    #: Whether every program that the test starts could be told from its RUN lines.
    are_tools_seen: bool = True
    #: The first program that is not known to have the repairs.
    unrepaired_tool: str | None = None
    #: The first that loads no plugin, but has a copy with the repairs.
    relinked_tool: str | None = None
    #: Whether graphs go to TensorFlow's own tools, through the harness.
    is_routed: bool = False


def of_test(
    lines: Sequence[RunLine],
    toolset: Toolset,
    declared: Declarations,
    is_understood: bool,
) -> Usage:
    thresholds, unrepaired, relinked = [], [], []
    passes_unknown_ops = True
    for word, *arguments in (words for line in lines for words in line.commands):
        tool = toolset.identify(word, declared)
        if tool.repairs is Repairs.UNKNOWN:
            unrepaired.append(word)
        elif tool.repairs is Repairs.RELINKED:
            relinked.append(tool.name)
        if tool.role is not Role.FILTER:
            options, _ = flags.split(arguments)
            thresholds.append(flags.hex_threshold(options))
            if not (tool.is_upstream and "allow-unregistered-dialect" in dict(options)):
                passes_unknown_ops = False
    limits = [each for each in thresholds or [DEFAULT_HEX_THRESHOLD] if each >= 0]
    are_tools_seen = not any(line.shell_syntax for line in lines)
    return Usage(
        is_tested=True,
        may_execute=not is_understood,
        hex_threshold=min(limits, default=-1),
        passes_unknown_ops=passes_unknown_ops,
        are_tools_seen=are_tools_seen,
        unrepaired_tool=next(iter(unrepaired), None),
        relinked_tool=next(iter(relinked), None),
        is_routed=are_tools_seen and _is_routed(lines, toolset, declared),
    )


def _is_routed(
    lines: Sequence[RunLine], toolset: Toolset, declared: Declarations
) -> bool:
    """Whether graphs go to TensorFlow's tools, and to no unknown program."""
    has_graph_tool = False
    for line in lines:
        follows_graph_tool = False
        for word, *arguments in line.commands:
            if toolset.takes_graphs(word):
                has_graph_tool = follows_graph_tool = True
            elif toolset.identify(word, declared).repairs is Repairs.UNKNOWN:
                names_file = any(map(_SOURCE_PATH.search, arguments))
                if names_file or not follows_graph_tool:
                    return False
    return has_graph_tool


def named_files(test: Path, lines: Sequence[RunLine]) -> Iterator[Path]:
    """The other files among the sources that the RUN lines name."""
    for word in (word for line in lines for words in line.commands for word in words):
        for match in _SOURCE_PATH.finditer(word):
            start = test if "s" in (match[1], match[2]) else test.parent
            pattern = glob.escape(str(start)) + match[3].replace("\0", "")
            for path in sorted(
                glob.glob(pattern) + glob.glob(f"{pattern}/saved_model.pb*")
            ):
                if os.path.isfile(path) and not test.samefile(path):
                    yield Path(os.path.normpath(path))
