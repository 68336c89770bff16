"""Tells a difference from what varies between runs of the reference itself.

Variation excuses nothing. What varies cannot be compared, and all that is steady
around it still has to agree.
"""

from __future__ import annotations

import enum
import functools
import itertools
import operator
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

from .content import Content

_WORD = re.compile(rb"[-+]?\w+(?:[.+-]\w+)*|\S")

#: Taking text apart needs a hundred times its size, so more is judged in parts.
_PART = 2 << 20

#: A longer line of a large output is taken word by word.
_LONG_LINE = 1 << 16
_SPACED_WORD = re.compile(rb"[^ ]{1,4096} *| +")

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


def _keeps_start(target: Iterable[_Item], samples: Iterable[Iterable[_Item]]) -> bool:
    """Whether `target` starts with all that every sample starts with."""
    items = iter(target)
    for first, *others in zip(*samples):
        if any(other != first for other in others):
            return True
        if next(items, None) != first:
            return False
    return True


def _keeps_places(target: Sequence[_Item], samples: Sequence[Sequence[_Item]]) -> bool:
    """Whether each item that has one place in all samples has it in `target`."""
    lengths = set(map(len, samples))
    if len(lengths) > 1:
        keeps_end = _keeps_start(reversed(target), [reversed(each) for each in samples])
        return keeps_end and _keeps_start(target, samples)
    columns = zip(target, zip(*samples))
    return len(target) in lengths and all(
        item == seen[0] or len(set(seen)) > 1 for item, seen in columns
    )


def _keeps_lines(target: Sequence[_Line], shapes: Counter[_Line]) -> bool:
    """Whether `target` has a line for each of `shapes`, whose empty words fit any."""
    by_length = defaultdict(list)
    for line in target:
        by_length[len(line)].append(line)

    @functools.cache
    def shapes_of_target(is_steady: tuple[bool, ...]) -> Counter[_Line]:
        return Counter(
            tuple(word if steady else b"" for word, steady in zip(line, is_steady))
            for line in by_length[len(is_steady)]
        )

    return all(
        shapes_of_target(tuple(map(bool, shape)))[shape] >= count
        for shape, count in shapes.items()
    )


def _split(text: bytes) -> list[_Line]:
    return [tuple(_WORD.findall(line)) for line in text.splitlines()]


def _words(lines: Iterable[_Line]) -> list[bytes]:
    return list(itertools.chain.from_iterable(lines))


def _keeps_text(target: bytes, samples: Sequence[bytes], is_part: bool) -> bool:
    target_lines, sample_lines = _split(target), list(map(_split, samples))
    target_words, sample_words = _words(target_lines), list(map(_words, sample_lines))
    steady = _in_all(sample_words)
    # Each sample's lines, with an empty word for each that varies.
    shapes, *other_shapes = (
        [tuple(word if word in steady else b"" for word in line) for line in lines]
        for lines in sample_lines
    )
    is_order_steady = all(each == shapes for each in other_shapes)
    if is_part and not is_order_steady:
        return True  # What the target lacks may be in another part.
    if steady - Counter(target_words) or not _keeps_places(target_lines, sample_lines):
        return False
    # An order that varies may keep a word in one place by chance. So a word's place
    # counts only if all steady words keep theirs, in the text or in their lines.
    if is_order_steady:
        return _keeps_places(target_words, sample_words)
    if all(Counter(each) == Counter(shapes) for each in other_shapes):
        return _keeps_lines(target_lines, Counter(shapes))
    return True


def _rows(content: Content, is_binary: bool) -> Iterator[bytes]:
    """Small parts, which stay in step with another output's if a word's size varies."""
    if is_binary:
        yield from content.blocks(4096)
        return
    line, is_long = b"", False
    for block in content.blocks(_LONG_LINE):
        *whole_lines, line = (line + block).split(b"\n")
        for whole in whole_lines:
            if is_long or len(whole) > _LONG_LINE:
                yield from _SPACED_WORD.findall(whole + b"\n")
            else:
                yield whole + b"\n"
            is_long = False
        if len(line) > _LONG_LINE:
            *words, line = _SPACED_WORD.findall(line)
            is_long = True
            yield from words
    yield from _SPACED_WORD.findall(line) if is_long else [line]


def _unequal_parts(
    contents: Sequence[Content], is_binary: bool
) -> Iterator[list[bytes]]:
    """A part of each content at a time, less the rows in which all agree."""
    kept, size = [], 0
    readers = (_rows(content, is_binary) for content in contents)
    for rows in itertools.zip_longest(*readers, fillvalue=b""):
        if len(set(rows)) > 1:
            kept.append(rows)
            size += max(map(len, rows))
        if size > _PART:
            yield list(map(b"".join, zip(*kept)))
            kept, size = [], 0
    if kept:
        yield list(map(b"".join, zip(*kept)))


def _keeps_what_is_steady(target: Content, samples: Sequence[Content]) -> bool:
    contents, is_binary = [target, *samples], samples[0].is_binary

    def keeps(part: Sequence[bytes], is_part: bool) -> bool:
        if is_binary:
            return _keeps_places(part[0], part[1:])
        return _keeps_text(part[0], part[1:], is_part)

    if all(content.size <= _PART for content in contents):
        return keeps(list(map(bytes, contents)), is_part=False)
    if is_binary and len({sample.size for sample in samples}) > 1:
        steady_length = min(map(samples[0].common_length, samples[1:]))
        return target.common_length(samples[0]) >= steady_length
    parts = _unequal_parts(contents, is_binary)
    first_two = list(itertools.islice(parts, 2))
    if len(first_two) == 1:
        return keeps(first_two[0], is_part=False)
    if not all(keeps(part, is_part=True) for part in itertools.chain(first_two, parts)):
        return False
    # Samples that have the same rows, in any order, have the same sum.
    own_sum, *sums = (sum(map(hash, _rows(each, is_binary))) for each in contents)
    return own_sum in sums or len(set(sums)) > 1


def agreement_of_contents(target: Content, samples: Sequence[Content]) -> Agreement:
    """Compares one stream with the reference's, which `samples` has from each run."""
    distinct = list(dict.fromkeys(samples))
    if target in distinct:
        return Agreement.SAME
    if len(distinct) > 1 and _keeps_what_is_steady(target, distinct):
        return Agreement.UNSTABLE
    return Agreement.DIFFERENT


def agreement_of(target: bytes, samples: Sequence[bytes]) -> Agreement:
    return agreement_of_contents(Content.of(target), list(map(Content.of, samples)))


def keeps_steady_lines(target: bytes, samples: Sequence[bytes]) -> bool:
    """Whether `target` has, in order, the lines that every sample has."""
    steady = _in_all(sample.splitlines() for sample in samples)
    remaining = iter(target.splitlines())
    for line in samples[0].splitlines():
        if steady[line] > 0 and line not in remaining:
            return False
        steady[line] -= 1
    return True
