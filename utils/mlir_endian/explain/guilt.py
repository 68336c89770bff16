"""Finds the line whose inputs agree on both platforms, and whose result does not.

gdb records the values that lines name, on both. Correct code has such lines too, as
when it copies a number to bytes and back. So a line is guilty only if the reference,
given the target's result there, goes on to print what the target printed.
"""

from __future__ import annotations

import collections
import dataclasses
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Any, Union

from ..debugger.session import Frame
from .values import Element, first_difference

#: The numbers in a value, by the text that selects each. A float is a string.
Numbers = dict[str, Union[int, str]]
#: One number, on the reference and on the target.
_Pair = tuple[Union[int, str], Union[int, str]]


def _variable(expression: str) -> str:
    """The one that it starts from."""
    return re.sub(r"\W*(\w+).*", r"\1", expression)


def _line_of(frame: Frame) -> tuple[str | None, int | None]:
    return frame.file, frame.line


@dataclasses.dataclass(frozen=True)
class Value:
    """What one expression of a line names. It has no numbers if it was unreadable."""

    #: "assigned", "read", "addressed" or "pointed to". The last two may be written.
    role: str
    #: For a local variable, "caller" or the line that declares it.
    origin: int | str | None
    before: Numbers
    after: Numbers
    is_optimized_out: bool = False

    @property
    def changed(self) -> set[str]:
        if self.role == "assigned" and len(self.after) == 1:
            return set(self.after)
        return {k for k, number in self.after.items() if self.before.get(k) != number}


_UNREAD = Value("read", None, {}, {})


@dataclasses.dataclass(frozen=True)
class Step:
    """One execution of a line."""

    frame: Frame
    caller: Frame | None
    #: Counts the executions of its line, from 1.
    hit: int
    values: dict[str, Value]
    #: The file and line at which it ended.
    following: Sequence[object] | None = None
    #: What its text does that may depend on the processor, and by what means.
    sign: Sequence[str] | None = None
    is_in_pass: bool = True
    #: How many bytes of output came before it.
    written: int = 0

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Step:
        parsed: dict[str, Any] = {
            "frame": Frame(**fields["frame"]),
            "caller": fields["caller"] and Frame(**fields["caller"]),
            "values": {text: Value(**each) for text, each in fields["values"].items()},
        }
        return cls(**fields | parsed)

    @property
    def line(self) -> tuple[str | None, int | None]:
        return _line_of(self.frame)

    @property
    def sets_a_variable(self) -> bool:
        """Whether it has a result in a local variable of its own."""
        values = self.values.values()
        return any(v.origin and v.changed and v.role != "pointed to" for v in values)


@dataclasses.dataclass
class Candidate:
    """An expression of one line, which may be where the platforms part."""

    #: The line to blame, which is an earlier one if that made the value.
    frame: Frame
    expression: str
    #: Whether it differs "before" or "after" its line, or is only to be "reversed".
    when: str
    #: Its first number that differs, with the reference's value and the target's.
    first: tuple[str, int | str, int | str] | None = None
    #: Whether a value that differs had already come to the line.
    is_derived: bool = False
    #: For each of its steps, the target's numbers.
    steps: list[tuple[Step, Numbers]] = dataclasses.field(default_factory=list)

    @property
    def line(self) -> tuple[str | None, int | None]:
        return _line_of(self.frame)

    @property
    def patch(self) -> dict[str, object]:
        """For `tracing.transplant`."""
        return {
            "line": self.steps[0][0].line,
            "following": [step.following for step, _ in self.steps if step.following],
            "expression": self.expression,
            "when": self.when,
            "numbers": {step.hit: numbers for step, numbers in self.steps},
        }

    def is_printed_as(self, elements: Sequence[Element]) -> bool:
        """Whether its two values are the first that differ in the output."""
        if not self.first or not elements:
            return False
        printed = elements[0].reference, elements[0].target
        return all(
            float(a) == float(b) if isinstance(a, str) else a == b
            for a, b in zip(self.first[1:], printed)
        )


def _pair_steps(
    reference: Sequence[Step], target: Sequence[Step]
) -> Iterator[tuple[Step, Step]]:
    """Each step with the one that has its line, its caller's line and its turn."""

    def key(step: Step) -> object:
        return step.line, step.caller and step.caller.line

    waiting: dict[object, list[Step]] = collections.defaultdict(list)
    for step in target:
        waiting[key(step)].append(step)
    for step in reference:
        if waiting[key(step)]:
            yield step, waiting[key(step)].pop(0)


@dataclasses.dataclass(frozen=True)
class _DifferingValue:
    expression: str
    #: "before" for an input of its step, and "after" for a result.
    when: str
    pairs: dict[str, _Pair]

    @property
    def facts(self) -> set[tuple[str, _Pair]]:
        return {(_variable(self.expression), pair) for pair in self.pairs.values()}


def _differences(reference: Step, target: Step) -> Iterator[_DifferingValue]:
    """Memory that a step leaves alone may be unset, and counts only if it is read."""
    for expression, a in reference.values.items():
        if not (b := target.values.get(expression)):
            continue
        if parts := a.changed | b.changed:
            when, expected, actual = "after", a.after, b.after
        elif a.role == "read" or (a.role == "addressed" and a.after):
            when, expected, actual, parts = "before", a.before, b.before, set(a.before)
        else:
            continue
        pairs = {
            part: (number, actual[part])
            for part, number in expected.items()
            if part in parts and actual.get(part, number) != number
        }
        if pairs:
            yield _DifferingValue(expression, when, pairs)


def _culprit(step: Step, expression: str, when: str, steps: Sequence[Step]) -> Frame:
    """The line that made a value. `steps` are the reference's."""
    position = next(n for n, each in enumerate(steps) if each is step)
    origin = step.values[expression].origin
    if when == "after":
        # A function that the line calls may reinterpret bytes, with no result to see.
        called = itertools.takewhile(
            lambda each: each.frame.function != step.frame.function,
            steps[position + 1 :],
        )
        hidden = [each for each in called if each.sign and not each.sets_a_variable]
        return hidden[-1].frame if hidden and not step.sign else step.frame
    for earlier in steps[:position]:
        asks = earlier.sign and earlier.sign[0] == "asks"
        if (
            asks
            and earlier.values.get(_variable(expression), _UNREAD).role == "assigned"
        ):
            return earlier.frame
    if origin == "caller":
        return step.caller or step.frame
    if not isinstance(origin, int):
        return step.frame
    for earlier in reversed(steps[:position]):
        value = earlier.values.get(expression)
        if value and value.origin == origin and value.role != "read":
            return earlier.frame
    return dataclasses.replace(step.frame, line=origin)


def _differing(reference: Sequence[Step], target: Sequence[Step]) -> list[Candidate]:
    """In the order in which they first differ."""
    found: dict[object, Candidate] = {}
    # What has differed so far: a variable's name, with its two values.
    known: set[tuple[str, _Pair]] = set()
    # Whether the latest step of a line had an input that differs.
    had_bad_input: dict[object, bool] = {}
    for step, other in _pair_steps(reference, target):
        differences = list(_differences(step, other))
        inputs = [each for each in differences if each.when == "before"]
        is_passed_on = step.caller and had_bad_input.get(_line_of(step.caller))
        is_derived = any(
            each.facts & known
            or (is_passed_on and step.values[each.expression].origin == "caller")
            for each in inputs
        )
        had_bad_input[step.line] = bool(inputs)
        for each in differences:
            key = step.line, each.expression, each.when
            if key not in found:
                frame = _culprit(step, each.expression, each.when, reference)
                suffix, pair = next(iter(each.pairs.items()))
                first = each.expression + suffix, *pair
                found[key] = Candidate(
                    frame, each.expression, each.when, first, is_derived
                )
            found[key].steps.append((step, {k: b for k, (_, b) in each.pairs.items()}))
            known |= each.facts
    return list(found.values())


def _handed_over(reference: Sequence[Step]) -> list[Candidate]:
    """Memory that goes to code with no visible result, such as `fwrite`."""
    found: dict[object, Candidate] = {}
    for step in reference:
        if step.sign and not any(each.changed for each in step.values.values()):
            for text, value in step.values.items():
                if value.before and value.role in ("addressed", "pointed to"):
                    new = Candidate(step.frame, text, "reversed")
                    found.setdefault((step.line, text), new).steps.append((step, {}))
    return list(reversed(found.values()))


def candidates(
    reference: Sequence[Step], target: Sequence[Step], elements: Sequence[Element]
) -> list[Candidate]:
    """The likeliest first. `elements` are those that differ in the output."""
    signed = {step.line for step in reference if step.sign}

    def rank(each: Candidate) -> tuple[bool, ...]:
        return (
            each.is_derived,
            not each.steps[0][0].is_in_pass,
            each.line not in signed,
            not each.is_printed_as(elements),
            each.when == "reversed",
        )

    return sorted(_differing(reference, target) + _handed_over(reference), key=rank)


def suspects(reference: Sequence[Step], target: Sequence[Step]) -> list[Step]:
    """The steps that have a sign, latest first.

    Those whose result was seen to agree come after the others.
    """
    paired = {id(step): other for step, other in _pair_steps(reference, target)}

    def rank(step: Step) -> tuple[bool, bool]:
        other = paired.get(id(step))
        agrees = other is not None and any(
            value.changed and value.after == other.values.get(text, _UNREAD).after
            for text, value in step.values.items()
        )
        return other is None, agrees

    return sorted((s for s in reversed(reference) if s.sign and s.is_in_pass), key=rank)


def symptom(reference: bytes, target: bytes) -> bytes | None:
    """The target's first word that differs, with a little of its line before it.

    It is to be sought in output that has been given a newline at its start.
    """
    reference, target = b"\n" + reference, b"\n" + target
    at = first_difference(reference, target)
    if b"\0" in target:
        return target[max(0, at - 4) : at + 4]
    is_shorter = target[at : at + 1].isspace() and not reference[at : at + 1].isspace()
    if not (
        rest := re.match(rb"\s" if is_shorter else rb"\s*\S{1,200}\s?", target[at:])
    ):
        return None
    start = max(target.rfind(b"\n", 0, at), at - 16)
    # `<tools>` and the like stand for paths, which gdb's runs spell out.
    return re.sub(rb"(?s).*<(tools|build|test|run)>", b"", target[start:at] + rest[0])
