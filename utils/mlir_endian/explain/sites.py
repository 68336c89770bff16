"""The places in the user's source behind a difference: the guilty one, and suspects."""

from __future__ import annotations

import collections
import dataclasses
import difflib
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..debugger import session as debugger
from ..debugger.session import Frame
from ..execution.recording import Invocation, Recording
from ..platform import elf, programs
from ..platform.arguments import Argument
from . import guilt
from .experiments import Experiments
from .guilt import Candidate, Step
from .runner import ToolRunner
from .stages import DUMP_HEADER, Divergence

_TOKEN = re.compile(r"[\w.+-]+|\S")
#: Aligning two lines takes quadratic time.
_MOST_TOKENS = 3000
_MOST_EXPERIMENTS = 12

_HOW_TO_BUILD = (
    "compile with -g -O0, as 'mlir-endian build' does if no build type is given"
)


@dataclasses.dataclass(frozen=True)
class Site:
    frame: Frame
    #: It "takes", "makes" or "casts" bytes, "asks" about the host, "orders" calls, or
    #: only "computes".
    action: str
    through: str | None
    #: Whether other values there change the one that differs, if that was tried.
    reaches: bool | None = None
    is_guilty: bool = False
    #: An expression that differs there, with the reference's value and the target's.
    value: tuple[str, int | str, int | str] | None = None


def _is_changed(before: str, after: str, target: str) -> bool:
    """Whether `after` lacks the first word of `before` that `target` differs in."""
    old, new = _TOKEN.findall(before), _TOKEN.findall(after)
    at = len(os.path.commonprefix([old, _TOKEN.findall(target)]))
    if len(old) == len(new) or len(old) > _MOST_TOKENS:
        return old[at : at + 1] != new[at : at + 1]
    blocks = difflib.SequenceMatcher(None, old, new, False).get_matching_blocks()
    return not any(block.a <= at < block.a + block.size for block in blocks)


def _reaches(usual: Path, altered: Path, lines: tuple[str, str]) -> bool | None:
    before, after = (
        file.read_bytes().decode(errors="backslashreplace").split("\n")
        for file in (usual, altered)
    )
    if lines[0] not in before:
        return None
    if len(before) == len(after):
        return _is_changed(lines[0], after[before.index(lines[0])], lines[1])
    if lines[1] in after and lines[1] not in before:
        return True
    # The tool may have stopped short of that line.
    return False if lines[0] in after else None


def has_own_code(experiments: Experiments) -> bool:
    platform = experiments.reference.platform
    return not platform.emulator and any(
        debugger.own_images(platform, each) for each in experiments.expected.invocations
    )


class SiteFinder:
    """Repeats the command under gdb, making changes on the reference alone."""

    def __init__(
        self,
        experiments: Experiments,
        arguments: Sequence[Argument],
        divergence: Divergence,
        streams: tuple[bytes, bytes],
    ) -> None:
        """`streams` are those of the reference and the target that `arguments` give."""
        self._experiments, self._arguments = experiments, arguments
        self._divergence, self._streams = divergence, streams
        self._recording, self._invocation = self._record(experiments.reference)
        #: What kept the search from going further.
        self.notes: list[str] = []
        self._is_optimized = False

    def _record(self, runner: ToolRunner) -> tuple[Recording, Invocation]:
        recording = runner.record_for_debugger(self._arguments)
        invocations = recording.invocations
        own = (
            each for each in invocations if debugger.own_images(runner.platform, each)
        )
        return recording, next(own, invocations[0])

    def _ask(self, call: str, **job: object) -> tuple[list[Any], Path]:
        job |= {"header": DUMP_HEADER.pattern, "flag": self._divergence.pass_name}
        return debugger.ask_about(self._recording, self._invocation, call, **job)

    def _survey(self) -> tuple[list[Step], bytes]:
        """The reference's steps, and all that it wrote, as `guilt.symptom` needs."""
        platform = self._experiments.reference.platform
        images = debugger.own_images(platform, self._invocation)
        if not any(elf.has_section(each, ".debug_info") for each in images):
            self.notes.append(
                f"{images[0].name} has no debug information; {_HOW_TO_BUILD}"
            )
            return [], b""
        # A file that names the pass, or the case of a unit test, is watched first.
        words = " ".join(each.value or "" for each in self._invocation.arguments)
        hints = [self._divergence.pass_class or "".join(re.findall(r"\w+$", words))]
        answers, folder = self._ask(
            "tracing.survey", hints=hints, seeks_calls=self._divergence.is_reordering
        )
        steps = [Step.from_json(each) for answer in answers for each in answer]
        values = [value for step in steps for value in step.values.values()]
        self._is_optimized = any(each.is_optimized_out for each in values)
        if not values:
            self.notes.append(
                "gdb found no source files, or no debug information about variables; "
                + _HOW_TO_BUILD
            )
        # The paths are those of the run that gdb has just made.
        files = [folder / "output-usual", *map(Path, self._invocation.changed)]
        contents = (each.read_bytes() for each in files if each.is_file())
        return steps, b"\n" + b"".join(contents)

    def _follow(self, steps: Sequence[Step]) -> list[Step]:
        """The target's steps at the same lines."""
        counts = collections.Counter(step.line for step in steps)
        lines = [(*line, count) for line, count in counts.items()]
        recording, invocation = self._record(self._experiments.target)
        answers, _ = debugger.ask_about(
            recording, invocation, "tracing.follow", lines=lines
        )
        return [Step.from_json(each) for answer in answers for each in answer]

    def _transplant(self, candidates: Sequence[Candidate], usual: bytes) -> list[bool]:
        """Whether each gives the target's output, up to the first that does."""
        symptom, status = guilt.symptom(*self._streams), self._experiments.actual.status
        if not candidates or (
            not symptom and status == self._experiments.expected.status
        ):
            return []
        return self._ask(
            "tracing.transplant",
            patches=[each.patch for each in candidates[:_MOST_EXPERIMENTS]],
            symptom=symptom.decode("latin-1") if symptom else None,
            usual_count=usual.count(symptom or b""),
            files=self._invocation.changed,
            status=status if status >= 0 else "signal",
        )[0]

    def _traced_sites(self) -> list[Site]:
        """The lines whose values differ, and then the others that have a sign."""
        steps, usual = self._survey()
        # What ran after the output that differs cannot be to blame.
        word = guilt.symptom(self._streams[1], self._streams[0])
        if word and word in usual:
            end = usual.rindex(word) + len(word) - 1
            steps = [step for step in steps if step.written < end]
        in_pass = {step.line for step in steps if step.is_in_pass}
        steps = [step for step in steps if step.line in in_pass]
        on_target = self._follow(steps) if any(step.values for step in steps) else []
        elements = self._divergence.mismatch.elements
        candidates = guilt.candidates(steps, on_target, elements)
        outcomes = dict(enumerate(self._transplant(candidates, usual)))
        signs = {s.line: (s.sign[0], s.sign[1]) for s in steps if s.sign}
        sites = []
        for number, each in enumerate(candidates):
            action, through = signs.get(each.line, ("computes", None))
            reaches = outcomes.get(number)
            # In optimized code, a new value for a variable may have no effect.
            is_printed = each.is_printed_as(elements) and not each.is_derived
            if action == "orders" or (is_printed and not any(outcomes.values())):
                reaches = reaches or None
            elif not reaches and (each.is_derived or not each.first or not through):
                continue
            # Where values were optimized out, a line may only pass a difference on.
            is_guilty = bool(reaches and (through or not self._is_optimized))
            sites.append(
                Site(each.frame, action, through, reaches, is_guilty, each.first)
            )
        suspects = guilt.suspects(steps, on_target)
        return sites + [Site(step.frame, *signs[step.line]) for step in suspects]

    def _raw_bytes(self, alters: bool) -> list[Site]:
        """The callers of MLIR's functions, which show without debug information too."""
        platform, lines = self._experiments.reference.platform, self._divergence.lines
        if not programs.examine(platform, Path(self._invocation.tool)).contains_mlir:
            return []
        answers, folder = self._ask("raw_bytes.main", alters=alters and bool(lines))
        sites = {}
        for answer in answers:
            name = answer["through"].partition("(")[0].removeprefix("mlir::")
            site = Site(Frame(**answer["frame"]), answer["action"], name)
            reaches = None
            if lines and "altered" in answer:
                reaches = _reaches(
                    folder / "output-0", folder / answer["altered"], lines
                )
            sites[site] = dataclasses.replace(site, reaches=reaches)
        return list(sites.values())

    def find(self, crash: Sequence[Frame]) -> list[Site]:
        """The likeliest first. `crash` is the target's backtrace, if it has one."""
        sites = self._traced_sites()
        if not any(site.is_guilty for site in sites):
            if self._is_optimized:
                self.notes.append(f"some values were optimized out; {_HOW_TO_BUILD}")
            differing = [site for site in sites if site.value]
            sites = differing + self._raw_bytes(alters=not crash) + sites
        functions = [frame.function for frame in crash if frame.is_own]

        def rank(site: Site) -> tuple[object, ...]:
            return (
                not site.is_guilty,
                site.action != "orders",
                site.action == "orders" and "create" not in (site.through or ""),
                not site.value or site.reaches is False,
                [*functions, site.frame.function].index(site.frame.function),
                [True, None, False].index(site.reaches),
            )

        by_line: dict[object, Site] = {}
        for site in sorted(sites, key=lambda site: not site.is_guilty):
            frame = site.frame
            by_line.setdefault((frame.file, frame.line or frame.function), site)
        return sorted(by_line.values(), key=rank)
