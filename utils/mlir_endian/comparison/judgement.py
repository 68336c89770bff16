"""Repeats a trial for as long as it takes to tell a difference from variation."""

from __future__ import annotations

import dataclasses
import difflib
import itertools
import os
from collections.abc import Sequence
from pathlib import Path

from ..execution.recording import Recording
from ..platform import programs
from . import pairing, results
from .results import STATUS, Result
from .variation import Agreement, judge_streams

_SHOWN_LINES = 12
_SHOWN_COLUMNS = 160


@dataclasses.dataclass(frozen=True)
class Difference:
    stream: str
    reference: Result
    target: bytes | None
    #: What each run of the reference gave that has the stream.
    samples: list[bytes]

    def describe(self, names: tuple[str, str]) -> str:
        """`names` are those of the reference platform and of the one under test."""
        text = f"A command differs in {self.stream}:\n  {self.reference.command}\n"
        if self.target is None or not self.samples:
            return f"{text}  only {names[not self.samples]} has it\n"
        return text + _show(self.target, self.samples[0], names)


@dataclasses.dataclass(frozen=True)
class Judgement:
    #: What differs though it is steady on the reference, in the test's order.
    differences: list[Difference]
    #: What varies on the reference itself.
    varying: list[Difference]
    #: What else could not be compared.
    gaps: list[str]
    #: The further runs of the reference that showed what varies.
    repeats: Sequence[Recording] = ()

    @property
    def doubts(self) -> list[str]:
        return self.gaps + [
            f"{each.stream} varies from run to run on the reference too: "
            + each.reference.command
            for each in self.varying
        ]


class Baseline:
    """The runs of the reference, against which the platform's are set."""

    def __init__(self, theirs: Recording, *, is_cut_short: bool = False) -> None:
        """`is_cut_short` if a failure may have ended either side early."""
        self._theirs = results.of(theirs)
        self._samples = [[each.seen_as(each)] for each in self._theirs]
        self._is_cut_short = is_cut_short
        self._repeats: list[Recording] = []

    def _pair(self, others: list[Result]) -> dict[int, int]:
        return pairing.pair(self._theirs, others, is_cut_short=self._is_cut_short)

    def add_repeat(self, again: Recording) -> None:
        self._repeats.append(again)
        others = results.of(again)
        for index, other in self._pair(others).items():
            self._samples[index].append(others[other].seen_as(self._theirs[index]))

    def judge(self, recording: Recording) -> Judgement:
        ours, judgement = results.of(recording), Judgement([], [], [], [*self._repeats])
        pairs = self._pair(ours)
        for index, other in pairs.items():
            model, samples = self._theirs[index], self._samples[index]
            seen = dict(ours[other].seen_as(model))
            if model.invocation.unseen or ours[other].invocation.unseen:
                # A stream that was cut off may lack its end.
                for name in seen.keys() & samples[0].keys():
                    both = sorted((seen[name], samples[0][name]), key=len)
                    if name != STATUS and both[1].startswith(both[0]):
                        seen[name] = samples[0][name]
            for name, agreement in judge_streams(seen, samples).items():
                present = [each[name] for each in samples if name in each]
                found = Difference(name, model, seen.get(name), present)
                # A tool may leave a file alone that the other platform has written.
                is_one_sided = name not in seen or not present
                if is_one_sided and any(
                    r.is_shared(name) for r in (model, ours[other])
                ):
                    judgement.gaps.append(f"only one platform wrote {name}")
                elif agreement is Agreement.DIFFERENT:
                    judgement.differences.append(found)
                else:
                    judgement.varying.append(found)

        declared = [Path(each).name for each in recording.machine.platform.host_tools]
        for side, paired in (self._theirs, {*pairs}), (ours, {*pairs.values()}):
            for index, result in enumerate(side):
                reasons = result.unseen
                if index not in paired:
                    is_declared = programs.is_named(
                        Path(result.invocation.name), declared
                    )
                    reasons = ["this command ran on only one platform"] * (
                        not is_declared
                    )
                for gap in (f"{reason}: {result.command}" for reason in reasons):
                    judgement.gaps.extend({gap} - {*judgement.gaps})
        return judgement


def judge(
    target: Recording, reference: Recording, repeats: Sequence[Recording] = ()
) -> Judgement:
    """What varies among `reference` and its `repeats` is not a difference."""
    baseline = Baseline(reference)
    for repeat in repeats:
        baseline.add_repeat(repeat)
    return baseline.judge(target)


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
