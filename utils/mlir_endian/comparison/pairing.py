"""Pairs the runs of two recordings by their place in the test, never by results."""

from __future__ import annotations

import collections
import os
import tempfile
from collections.abc import Callable, Hashable, Sequence

from .results import Result


def _but_for_temporary_files(result: Result) -> Hashable:
    """Their names may be random. A source of the test's is no such file."""

    def mask(word: str) -> str:
        option, equals, value = word.rpartition("=")
        folder = os.path.dirname(value)
        is_own = value.startswith("<test>") or folder in ("/tmp", tempfile.gettempdir())
        path = os.path.join(result.invocation.folder, value)
        is_file = path in result.invocation.before or path in result.invocation.after
        return option + equals if is_own or is_file else word

    return tuple(map(mask, result.words))


def pair(
    first: Sequence[Result], second: Sequence[Result], *, is_cut_short: bool
) -> dict[int, int]:
    """For each run of `first`, the run of `second` that stands in its place.

    That is the nth of the same command. If one ran it more often than the other,
    nothing says which is which, unless a failure cut one short.
    """
    pairs: dict[int, int] = {}
    keys: list[Callable[[Result], Hashable]] = [
        lambda result: result.words,
        _but_for_temporary_files,
    ]
    for key in keys:
        groups = collections.defaultdict(lambda: ([], []))  # type: ignore[var-annotated]
        for side, results, taken in (
            (0, first, {*pairs}),
            (1, second, {*pairs.values()}),
        ):
            for index, result in enumerate(results):
                if index not in taken:
                    groups[key(result)][side].append(index)
        for ours, theirs in groups.values():
            if is_cut_short or len(ours) == len(theirs):
                pairs.update(zip(ours, theirs))
    return dict(sorted(pairs.items()))
