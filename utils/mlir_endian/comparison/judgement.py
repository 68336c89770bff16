"""Sets a run of the target against one or more of the reference."""

from __future__ import annotations

import dataclasses
import difflib
import functools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..execution.recording import Recording
from ..platform import programs
from . import pairing
from .content import Content
from .outputs import STATUS, Outputs, outputs_of
from .own_code import OwnCode
from .variation import Agreement, agreement_of_contents

#: Of a larger output, a `Difference` gives only this many bytes.
_EXCERPT = 8 << 20

#: How far before a difference an excerpt may start, to begin with a whole line.
_CONTEXT = 1 << 16

_SHOWN_LINES = 12
_SHOWN_COLUMNS = 160


@dataclasses.dataclass(frozen=True)
class Difference:
    """In one stream or file. It can be read for as long as the recordings can."""

    stream: str
    reference: Outputs
    #: None if the target lacks the stream.
    on_target: Content | None
    #: From each run of the reference that has the stream.
    on_reference: Sequence[Content]

    @functools.cached_property
    def _excerpt(self) -> tuple[int, int]:
        start = 0
        if (
            self.on_target
            and self.on_reference
            and self.on_reference[0].size > _EXCERPT
        ):
            common = self.on_target.common_length(self.on_reference[0])
            start = _start_of_line(self.on_target, common)
        return start, start + _EXCERPT

    @property
    def target(self) -> bytes | None:
        """Of a large output, only the part in which it first differs."""
        return bytes(self.on_target.between(*self._excerpt)) if self.on_target else None

    @property
    def samples(self) -> list[bytes]:
        """The same part of each of the reference's."""
        read = {c: bytes(c.between(*self._excerpt)) for c in set(self.on_reference)}
        return [read[content] for content in self.on_reference]

    def describe(self, names: tuple[str, str]) -> str:
        """`names` are those of the reference and of the target."""
        reference_name, target_name = names
        text = f"A command differs in {self.stream}:\n  {self.reference.command}\n"
        if self.on_target is None:
            return f"{text}  only {reference_name} has it\n"
        if not self.on_reference:
            return f"{text}  only {target_name} has it\n"
        reference, target = self.on_reference[0], self.on_target
        if reference.is_binary or target.is_binary:
            return text + _show_bytes(reference, target, names)
        return text + _show_lines(reference, target, names)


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
    #: Whether such a run may yet clear up a gap, since it depends on a race.
    is_raced: bool = False

    @property
    def doubts(self) -> list[str]:
        return self.gaps + [
            f"{each.stream} varies from run to run on the reference too: "
            + each.reference.command
            for each in self.varying
        ]


class Judge:
    """Reads each recording once, however many judgements it is part of."""

    def __init__(
        self, target: Recording, reference: Recording, *, is_cut_short: bool = False
    ) -> None:
        """`is_cut_short` if a failure may have ended either side early."""
        self._is_cut_short, self._recordings = is_cut_short, (target, reference)
        self._reference, self._target = outputs_of(reference), outputs_of(target)
        self._pairs = self._pair(self._target)
        self._host_tools = target.machine.platform.host_tools
        self._repeats: list[Recording] = []
        #: These three go by the index of the reference's invocation.
        self._samples = [[each.named_like(each)] for each in self._reference]
        self._on_target = {
            index: self._streams_beside(index, self._target[partner])
            for index, partner in self._pairs.items()
        }
        self._raced = {
            index: self._target[partner].raced_with(self._reference[index])
            for index, partner in self._pairs.items()
        }

    def _pair(self, others: Sequence[Outputs]) -> dict[int, int]:
        return pairing.pair(self._reference, others, is_cut_short=self._is_cut_short)

    def _streams_beside(self, index: int, target: Outputs) -> dict[str, Content]:
        reference, expected = self._reference[index], self._samples[index][0]
        streams = target.named_like(reference)
        if reference.invocation.unseen or target.invocation.unseen:
            # A stream that was cut off may lack its end.
            for name in (streams.keys() & expected.keys()) - {STATUS}:
                own, other = streams[name], expected[name]
                if own.startswith(other) or other.startswith(own):
                    streams[name] = other
        return streams

    def add_repeat(self, repeat: Recording) -> None:
        self._repeats.append(repeat)
        outputs = outputs_of(repeat)
        for index, partner in self._pair(outputs).items():
            sample = outputs[partner].named_like(self._reference[index])
            self._samples[index].append(sample)

    def judgement(self) -> Judgement:
        differences, varying, gaps, is_raced = [], [], [], False
        own_code = OwnCode(*self._recordings)
        for index, streams in self._on_target.items():
            reference, samples = self._reference[index], self._samples[index]
            target = self._target[self._pairs[index]]
            for name in samples[0] | streams:
                own, present = own_code.set_aside(
                    name,
                    (target, reference),
                    streams.get(name),
                    [sample[name] for sample in samples if name in sample],
                )
                difference = Difference(name, reference, own, present)
                if own and present:
                    agreement = agreement_of_contents(own, present)
                    if agreement is Agreement.DIFFERENT:
                        differences.append(difference)
                    elif agreement is Agreement.UNSTABLE:
                        varying.append(difference)
                elif own or len(present) == len(samples):
                    # A tool may leave a file alone that the other platform has written.
                    if reference.is_shared(name) or target.is_shared(name):
                        gaps.append(f"only one platform wrote {name}")
                    elif name in self._raced[index]:
                        gaps.append(f"another process may have been writing {name}")
                        is_raced = True
                    else:
                        differences.append(difference)
        gaps += dict.fromkeys([*self._not_compared(), *own_code.doubts()])
        return Judgement(differences, varying, gaps, [*self._repeats], is_raced)

    def _not_compared(self) -> Iterator[str]:
        host_tools = [Path(each).name for each in self._host_tools]
        for side, paired in (
            (self._reference, set(self._pairs)),
            (self._target, set(self._pairs.values())),
        ):
            for index, outputs in enumerate(side):
                if index in paired:
                    yield from (f"{why}: {outputs.command}" for why in outputs.unseen)
                elif not programs.is_named(Path(outputs.invocation.name), host_tools):
                    yield f"this command ran on only one platform: {outputs.command}"


def judge(
    target: Recording, reference: Recording, repeats: Sequence[Recording] = ()
) -> Judgement:
    """What varies among `reference` and its `repeats` is not a difference."""
    judging = Judge(target, reference)
    for repeat in repeats:
        judging.add_repeat(repeat)
    return judging.judgement()


def _start_of_line(content: Content, offset: int) -> int:
    earliest = max(offset - _CONTEXT, 0)
    return earliest + bytes(content.between(earliest, offset)).rfind(b"\n") + 1


def _show_bytes(reference: Content, target: Content, names: tuple[str, str]) -> str:
    at = reference.common_length(target)
    return "".join(
        f"  {name}, from byte {at}: {bytes(content.between(at, at + 16)).hex(' ')}\n"
        for name, content in zip(names, (reference, target))
    )


def _show_lines(reference: Content, target: Content, names: tuple[str, str]) -> str:
    # Comparing lines takes quadratic time, so look only where they first differ.
    start = _start_of_line(reference, reference.common_length(target))
    excerpts = (
        bytes(c.between(start, start + 4 * _CONTEXT)) for c in (reference, target)
    )
    old, new = (
        e.decode(errors="replace").splitlines()[:_SHOWN_LINES] for e in excerpts
    )
    column = len(os.path.commonprefix([*old[:1], *new[:1]]))
    left = column - _SHOWN_COLUMNS // 2 if column > _SHOWN_COLUMNS else 0
    skipped = sum(piece.count(b"\n") for piece in reference.between(0, start).pieces())
    text = f"  from line {skipped + 1} (-{names[0]}, +{names[1]}):\n"
    for line in difflib.unified_diff(old, new, n=0):
        if not line.startswith(("--- ", "+++ ", "@@")):
            text += f"  {line[0]}{line[1 + left :][:_SHOWN_COLUMNS]}\n"
    return text
