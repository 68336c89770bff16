"""Tells a difference from what varies between runs of the reference itself.

Variation excuses nothing. What varies cannot be compared, and all that is steady
around it still has to agree.
"""

from __future__ import annotations

import enum
import functools
import operator
import os
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

_TOKEN = re.compile(rb"[-+]?\w+(?:[.+-]\w+)*|\S")

_Item = TypeVar("_Item", bound=Hashable)
_Line = tuple[bytes, ...]


class Agreement(enum.IntEnum):
    """The worse, the greater."""

    SAME = 0
    #: Nothing steady differs, but not all is steady.
    UNSTABLE = 1
    DIFFERENT = 2


def _in_all(samples: Iterable[Iterable[_Item]]) -> Counter[_Item]:
    return functools.reduce(operator.and_, (Counter(each) for each in samples))


def _keeps_places(ours: Sequence[_Item], samples: Sequence[Sequence[_Item]]) -> bool:
    """Whether each item that has one place in all samples has it in `ours`."""
    if len(set(map(len, samples))) == 1 and len(ours) != len(samples[0]):
        return False
    sides: list[Sequence[Sequence[_Item]]] = [samples, [each[::-1] for each in samples]]
    for own, others in zip((ours, ours[::-1]), sides):
        start = os.path.commonprefix(list(others))  # type: ignore[arg-type]
        if list(own[: len(start)]) != list(start):
            return False
    if len({len(ours), *map(len, samples)}) > 1:
        return True
    columns = zip(ours, zip(*samples))
    return all(item == seen[0] or len(set(seen)) > 1 for item, seen in columns)


def _keeps_lines(ours: Sequence[_Line], shapes: Counter[_Line]) -> bool:
    """Whether `ours` has a line for each of `shapes`, whose empty words fit any."""
    by_length = defaultdict(list)
    for line in ours:
        by_length[len(line)].append(line)

    @functools.cache
    def found(kept: tuple[bool, ...]) -> Counter[_Line]:
        lines = by_length[len(kept)]
        return Counter(tuple(map(operator.mul, line, kept)) for line in lines)

    return all(found(tuple(map(bool, each)))[each] >= n for each, n in shapes.items())


def _keeps_text(ours: bytes, samples: Sequence[bytes]) -> bool:
    own, *others = (
        [tuple(_TOKEN.findall(line)) for line in each.splitlines()]
        for each in (ours, *samples)
    )
    own_words, *words = ([w for line in each for w in line] for each in (own, *others))
    steady = _in_all(words)
    if steady - Counter(own_words) or not _keeps_places(own, others):
        return False
    # An order that varies may keep a word in one place by chance. So a word's place
    # counts only if all steady words keep theirs, in the text or in their lines.
    first, *rest = (
        [tuple(word * (word in steady) for word in line) for line in each]
        for each in others
    )
    if all(each == first for each in rest):
        return _keeps_places(own_words, words)
    if all(Counter(each) == Counter(first) for each in rest):
        return _keeps_lines(own, Counter(first))
    return True


def agreement_of(ours: bytes, samples: Sequence[bytes]) -> Agreement:
    """Compares one stream with the reference's, which `samples` has from each run."""
    if ours in samples:
        return Agreement.SAME
    if len(set(samples)) == 1:
        return Agreement.DIFFERENT
    is_binary = b"\0" in samples[0]
    keeps = _keeps_places(ours, samples) if is_binary else _keeps_text(ours, samples)
    return Agreement.UNSTABLE if keeps else Agreement.DIFFERENT


def judge_streams(
    ours: Mapping[str, bytes], samples: Sequence[Mapping[str, bytes]]
) -> dict[str, Agreement]:
    """The streams that are not the same. One that a run lacks differs too."""
    verdicts = {}
    for name in {**samples[0], **ours}:
        present = [each[name] for each in samples if name in each]
        if name in ours and present:
            verdicts[name] = agreement_of(ours[name], present)
        elif name in ours or len(present) == len(samples):
            verdicts[name] = Agreement.DIFFERENT
    return {name: each for name, each in verdicts.items() if each is not Agreement.SAME}
