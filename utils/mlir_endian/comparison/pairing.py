"""Pairs two recordings' invocations by their place in the test, never by results."""

from __future__ import annotations

import collections
import os
import re
import tempfile
from collections.abc import Callable, Collection, Sequence

from .outputs import Outputs

_Words = tuple[str, ...]


def _all_words(outputs: Outputs) -> _Words:
    return outputs.words


def _words_but_temporary_files(outputs: Outputs) -> _Words:
    """The names of those may be random. A source of the test's is no such file."""
    invocation = outputs.invocation

    def mask(word: str) -> str:
        option, equals, value = word.rpartition("=")
        folder = os.path.dirname(value)
        is_own = value.startswith("<test>") or folder in ("/tmp", tempfile.gettempdir())
        path = os.path.join(invocation.folder, value)
        is_file = path in invocation.before or path in invocation.after
        return option + equals if is_own or is_file else word

    return tuple(map(mask, outputs.words))


def _words_but_own_triple(outputs: Outputs) -> _Words:
    """A driver names each side's own when it starts `opt` or `llc`."""
    words = _words_but_temporary_files(outputs)
    return tuple(re.sub(outputs.own_triple, "<target>", word) for word in words)


def _group(
    side: Sequence[Outputs], taken: Collection[int], key: Callable[[Outputs], _Words]
) -> dict[_Words, list[int]]:
    groups = collections.defaultdict(list)
    for index, outputs in enumerate(side):
        if index not in taken:
            groups[key(outputs)].append(index)
    return groups


def pair(
    reference: Sequence[Outputs], target: Sequence[Outputs], *, is_cut_short: bool
) -> dict[int, int]:
    """For each index of `reference`, the index of `target` that stands in its place.

    That is the nth of the same command. If one side ran it more often than the other,
    nothing says which is which, unless a failure cut one short.
    """
    pairs: dict[int, int] = {}
    for key in (_all_words, _words_but_temporary_files, _words_but_own_triple):
        on_target = _group(target, set(pairs.values()), key)
        for words, indices in _group(reference, set(pairs), key).items():
            partners = on_target.get(words, [])
            if is_cut_short or len(indices) == len(partners):
                pairs.update(zip(indices, partners))
    return dict(sorted(pairs.items()))
