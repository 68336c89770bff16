"""Runs one command on two platforms and explains the first difference."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from .. import comparison as comparing
from ..comparison import STATUS, Agreement, Difference, agreement_of
from ..debugger import backtraces
from ..debugger.backtraces import Backtrace
from ..errors import UserError
from ..execution import sandbox, scratch
from ..options import Options
from ..platform.platforms import Platform
from . import sites
from .causes import Diagnosis, Inquiry
from .experiments import Experiments
from .invocation import Invocation
from .listing import Place
from .runner import Result, Scene, ToolRunner
from .sites import Site
from .stages import Divergence, Investigation

#: How a cleaned result spells the link to a test whose path has a space.
_LINK = re.compile(r"^<run>/links/[^:]*")


@dataclasses.dataclass
class Comparison:
    #: "same", "different" or "unstable".
    verdict: str
    reference: Result
    test: Result
    #: The names of streams, in each case, or "exit status".
    differing: list[str]
    unstable: list[str]
    #: What else could not be compared.
    gaps: list[str]
    divergence: Divergence | None = None
    diagnosis: Diagnosis = dataclasses.field(default_factory=Diagnosis)
    backtrace: Backtrace | None = None
    sites: list[Site] = dataclasses.field(default_factory=list)
    notes: list[str] = dataclasses.field(default_factory=list)
    #: For a difference, the means to try other commands and inputs.
    experiments: Experiments | None = None


def _steady_pair(difference: Difference) -> tuple[bytes, bytes]:
    """A stream of each side, made alike where it differs only as the reference may."""
    ours = (difference.target or b"").splitlines(keepends=True)
    samples = [each.splitlines(keepends=True) for each in difference.samples or [b""]]
    if not any(b"\0" in line for line in samples[0]):
        for index, (line, *lines) in enumerate(zip(ours, *samples)):
            if agreement_of(line, lines) is not Agreement.DIFFERENT:
                ours[index] = lines[0]
    return b"".join(samples[0]), b"".join(ours)


def _name_on_both(tool: str, platforms: Sequence[Platform]) -> str:
    """A path into one platform's tools stands for the same tool on the other."""
    folder = Path(tool).absolute().parent.resolve()
    folders = (d.resolve() for platform in platforms for d in platform.tool_dirs)
    return Path(tool).name if folder in folders and Path(tool).is_file() else tool


def _explain(
    found: Comparison, experiments: Experiments, by_name: Mapping[str, Difference]
) -> None:
    reference, test = experiments.reference, experiments.test
    pairs = {name: _steady_pair(each) for name, each in by_name.items()}
    # When one side fails, its complaint says more than the output it lacks.
    name = "stderr" if {"stderr", STATUS} <= pairs.keys() else found.differing[0]
    investigation = Investigation(reference, test)
    divergence = found.divergence = investigation.find(*pairs[name])

    inquiry = Inquiry(experiments, divergence, investigation.parsed)
    texts = [(a.decode("latin-1"), b.decode("latin-1")) for a, b in pairs.values()]
    diagnosis = found.diagnosis = inquiry.diagnose(texts)
    place = diagnosis.cause.place if diagnosis.cause else Place()
    location = divergence.place.location or place.location
    divergence.place = Place(
        divergence.place.operation or place.operation,
        location and _LINK.sub(lambda _: test.invocation.input_name, location),
    )

    arguments = test.invocation.arguments
    if any(each.crashed for each in found.test.runs):
        recording = test.record_whole(arguments)
        if crash := recording.first_crash:
            found.backtrace = backtraces.of(recording, crash)
    if inquiry.is_running or (diagnosis.plugin_repairs and not divergence.pass_name):
        return
    frames = list(found.backtrace.frames.values()) if found.backtrace else []
    arguments = investigation.tracing if divergence.pass_name else arguments
    try:
        found.sites = sites.find(
            reference, found.reference, arguments, divergence, frames
        )
    except UserError as error:
        found.notes.append(f"could not look for the line of source: {error}")


def compare(
    platforms: tuple[Platform, Platform],
    tool: str,
    words: Sequence[str],
    options: Options,
    scene: Scene | None = None,
) -> Comparison:
    """`platforms` are the reference, then the one under test."""
    tool = _name_on_both(tool, platforms)
    outputs = sandbox.current().state / "out"
    invocation = Invocation(words, scratch.new_folder("diff"), outputs)
    arguments = invocation.arguments
    reference, test = (
        ToolRunner(each, tool, invocation, options, scene) for each in platforms
    )
    expected = reference.run(arguments)
    if expected.usage_error:
        raise UserError(expected.usage_error)
    actual = test.run(arguments)
    judgement = comparing.compare(
        actual.recording,
        expected.recording,
        repeat_reference=lambda _: reference.run(arguments).recording,
    )
    by_name = {each.stream: each for each in judgement.differences}
    verdict = "different" if by_name else "unstable" if judgement.doubts else "same"
    varying = [each.stream for each in judgement.varying]
    found = Comparison(verdict, expected, actual, [*by_name], varying, judgement.gaps)
    if not by_name:
        return found

    experiments = Experiments(reference, test, expected, actual, judgement.repeats)
    found.experiments = experiments
    _explain(found, experiments, by_name)
    return found
