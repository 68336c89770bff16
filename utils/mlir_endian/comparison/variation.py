"""Tells a difference from what varies between runs of the reference itself."""

from __future__ import annotations

import enum
import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence

#: What one run of a tool left: its status, stdout, stderr and files, by name.
Streams = Mapping[str, bytes]

STATUS = "exit status"

_TOKEN = re.compile(rb"[-+]?\w+(?:[.+-]\w+)*|\S")


class Agreement(enum.IntEnum):
    """The worse, the greater."""

    SAME = 0
    #: Nothing steady differs, but too little is steady to say more.
    UNSTABLE = 1
    DIFFERENT = 2


def _unsteady(samples: Sequence[list[bytes]]) -> set[bytes]:
    """The items that are not equally frequent in all samples."""
    first, *others = (Counter(each) for each in samples)
    return {item for other in others for item, _ in first.items() ^ other.items()}


def _keeps_steady_part(ours: list[bytes], steady: Sequence[list[bytes]]) -> bool:
    """Whether `ours` has the steady items, in their order if they have one."""
    wanted = set(steady[0])
    kept = [item for item in ours if item in wanted]
    if all(each == steady[0] for each in steady):
        return kept == steady[0]
    return Counter(kept) == Counter(steady[0])


def _judge_tokens(ours: list[bytes], samples: Sequence[list[bytes]]) -> Agreement:
    if len(set(map(len, samples))) == 1 and len(ours) == len(samples[0]):
        columns = zip(ours, zip(*samples))
        if all(token == seen[0] or len(set(seen)) > 1 for token, seen in columns):
            return Agreement.SAME
    varying = _unsteady(samples)
    steady = [[token for token in each if token not in varying] for each in samples]
    if not _keeps_steady_part(ours, steady):
        return Agreement.DIFFERENT
    if len(set(map(len, samples))) > 1:
        return Agreement.UNSTABLE
    # Lines that come in any order do not line up, and need not.
    is_ordered = all(each == steady[0] for each in steady)
    fits = len(ours) == len(samples[0]) and not is_ordered
    return Agreement.SAME if fits else Agreement.DIFFERENT


def _judge_binary(ours: bytes, samples: Sequence[bytes]) -> Agreement:
    if len({len(ours), *map(len, samples)}) == 1:
        columns = zip(ours, zip(*samples))
        same = all(byte == seen[0] or len(set(seen)) > 1 for byte, seen in columns)
        return Agreement.SAME if same else Agreement.DIFFERENT
    start = os.path.commonprefix(list(samples)) or b""
    end = (os.path.commonprefix([each[::-1] for each in samples]) or b"")[::-1]
    fits = ours.startswith(start) and ours.endswith(end)
    return Agreement.UNSTABLE if fits else Agreement.DIFFERENT


def judge(ours: bytes, samples: Sequence[bytes]) -> Agreement:
    """Compares one stream with the reference's, which `samples` has from each run.

    Only the lines, and in them the words, that vary between the samples are excused.
    """
    if ours in samples:
        return Agreement.SAME
    if len(set(samples)) == 1:
        return Agreement.DIFFERENT
    if b"\0" in samples[0]:
        return _judge_binary(ours, samples)

    our_lines, lines = ours.splitlines(), [each.splitlines() for each in samples]
    varying = _unsteady(lines)
    steady = [[line for line in each if line not in varying] for each in lines]
    if not _keeps_steady_part(our_lines, steady):
        return Agreement.DIFFERENT
    known = set(steady[0])
    our_rest, *rests = (
        _TOKEN.findall(b"\n".join(line for line in each if line not in known))
        for each in (our_lines, *lines)
    )
    agreement = _judge_tokens(our_rest, rests)
    if not any(map(bytes.strip, known)) and _unsteady(rests).issuperset(rests[0]):
        return Agreement.UNSTABLE
    return agreement


def judge_streams(ours: Streams, samples: Sequence[Streams]) -> dict[str, Agreement]:
    """The streams that are not the same. One that a run lacks differs too."""
    verdicts = {}
    for name in {**samples[0], **ours}:
        present = [each[name] for each in samples if name in each]
        if name in ours and present:
            verdicts[name] = judge(ours[name], present)
        elif name in ours or len(present) == len(samples):
            verdicts[name] = Agreement.DIFFERENT
    return {name: each for name, each in verdicts.items() if each is not Agreement.SAME}
