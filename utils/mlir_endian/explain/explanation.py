"""Runs one command on two platforms, and explains the first difference."""

from __future__ import annotations

import dataclasses
import functools
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from .. import comparison
from ..comparison import STATUS, Agreement, Difference
from ..debugger import backtraces
from ..debugger.backtraces import Backtrace
from ..errors import UserError
from ..execution import watch
from ..options import Options
from ..platform import pair
from ..platform.platforms import Platform
from . import debug_line, sites, symptoms
from .causes import CauseFinder, Diagnosis
from .experiments import Experiments
from .listing import Place
from .runner import CommandLine, StartingState, ToolOutput, ToolRunner
from .sites import Site
from .stages import Divergence, StageFinder

#: Makes sure that there is a gdb for a platform, or raises UserError.
DebuggerProvider = Callable[[Platform], None]

_ADVICE_FOR_RAW_BYTES = (
    "raw bytes are in the host's order, so take numbers apart and put them together "
    "with shifts"
)
_ADVICE_FOR_ATTRIBUTES = (
    "; read attributes with getValues<T>(), and build them with DenseElementsAttr::get"
)

#: How a cleaned result spells the link to a test whose path has a space.
_LINK = re.compile(r"^<run>/links/[^:]*")


@dataclasses.dataclass
class Explanation:
    #: "same", "different" or "unstable".
    verdict: str
    reference: ToolOutput
    target: ToolOutput
    #: The names of streams, in each case, or "exit status".
    differing: list[str]
    varying: list[str]
    #: What else could not be compared.
    gaps: list[str]
    #: The files that were read, which must not be written.
    inputs: set[str]
    divergence: Divergence | None = None
    diagnosis: Diagnosis = dataclasses.field(default_factory=Diagnosis)
    backtrace: Backtrace | None = None
    sites: list[Site] = dataclasses.field(default_factory=list)
    notes: list[str] = dataclasses.field(default_factory=list)
    #: For a difference, the means to try other commands and inputs.
    experiments: Experiments | None = None
    #: The command, if it was picked from a test.
    command: str | None = None
    #: The command that starts gdb.
    debug: str | None = None


def files_read(events: Iterable[watch.Event]) -> set[str]:
    kinds = watch.READ + watch.PROGRAM + watch.LIBRARY
    return {event.path for event in events if event.kind in kinds}


def _steady_pair(difference: Difference) -> tuple[bytes, bytes]:
    """A stream of each side, made alike where it differs only as the reference may."""
    target = (difference.target or b"").splitlines(keepends=True)
    samples = [each.splitlines(keepends=True) for each in difference.samples or [b""]]
    if not any(b"\0" in line for line in samples[0]):
        for index, (line, *lines) in enumerate(zip(target, *samples)):
            if comparison.agreement_of(line, lines) is not Agreement.DIFFERENT:
                target[index] = lines[0]
    return b"".join(samples[0]), b"".join(target)


def _on_both(tool: str, platforms: Sequence[Platform]) -> tuple[str, list[Platform]]:
    """A path into one platform's tools or build stands for the other's too."""
    file = Path(tool)
    if file.name == tool or not file.is_file():
        return tool, list(platforms)
    folder = file.absolute().parent.resolve()
    if any(folder == d.resolve() for each in platforms for d in each.tool_dirs):
        return file.name, list(platforms)
    builds = [each.build_dir for each in platforms if each.build_dir]
    below = pair.within(folder, *builds)
    if below is None or len(builds) < len(platforms):
        return tool, list(platforms)
    return file.name, [
        dataclasses.replace(each, tool_dirs=(build / below, *each.tool_dirs))
        for each, build in zip(platforms, builds)
    ]


def _weigh_sites(found: Explanation, divergence: Divergence) -> None:
    """Gives advice where a place or a pattern is evidence for it."""
    diagnosis = found.diagnosis
    guilty = [site.action for site in found.sites if site.is_guilty]
    is_raw = bool({"takes", "makes", "casts"} & set(guilty))
    if is_raw and diagnosis.cause and diagnosis.cause.kind is symptoms.OPERATION_ORDER:
        diagnosis.cause = diagnosis.advice = None
    if diagnosis.cause:
        return
    if is_raw or (divergence.mismatch.shows_byte_order and not diagnosis.advice):
        diagnosis.advice = _ADVICE_FOR_RAW_BYTES
        if divergence.pass_name:
            diagnosis.advice += _ADVICE_FOR_ATTRIBUTES
    elif "asks" in (guilty or [site.action for site in found.sites[:1]]):
        diagnosis.advice = symptoms.HOST_NAME.advice


def _explain_difference(
    found: Explanation,
    experiments: Experiments,
    differences: Mapping[str, Difference],
    provide_debugger: DebuggerProvider,
) -> None:
    target = experiments.target
    pairs = {name: _steady_pair(each) for name, each in differences.items()}
    # When one side fails, its complaint says more than the output it lacks.
    name = "stderr" if {"stderr", STATUS} <= pairs.keys() else found.differing[0]
    stages = StageFinder(experiments.reference, target)
    divergence = found.divergence = stages.find(*pairs[name])

    causes = CauseFinder(experiments, divergence, stages.parsed)
    texts = [(a.decode("latin-1"), b.decode("latin-1")) for a, b in pairs.values()]
    diagnosis = found.diagnosis = causes.diagnose(texts)
    place = diagnosis.cause.place if diagnosis.cause else Place()
    location = divergence.place.location or place.location
    divergence.place = Place(
        divergence.place.operation or place.operation,
        location and _LINK.sub(lambda _: target.command_line.input_name, location),
    )

    is_mlirs_fault = diagnosis.plugin_repairs and not divergence.pass_name
    seeks_line = not causes.is_running and not is_mlirs_fault
    arguments, streams = target.command_line.arguments, pairs[name]
    try:
        if any(each.crashed for each in found.target.invocations):
            provide_debugger(target.platform)
            recording = target.record_for_debugger(arguments)
            if crash := recording.first_crash:
                found.backtrace = backtraces.of(recording, crash)
        if seeks_line and sites.has_own_code(experiments):
            provide_debugger(target.platform)
            if divergence.pass_name and divergence.lines:
                arguments = stages.tracing
                streams = divergence.lines[0].encode(), divergence.lines[1].encode()
            finder = sites.SiteFinder(experiments, arguments, divergence, streams)
            frames = list(found.backtrace.frames.values()) if found.backtrace else []
            found.sites, found.notes = finder.find(frames), finder.notes
    except UserError as error:
        found.notes.append(f"could not use gdb: {error}")
    if seeks_line:
        _weigh_sites(found, divergence)


def explain_command(
    platforms: Sequence[Platform],
    words: Sequence[str],
    options: Options,
    provide_debugger: DebuggerProvider,
    state: StartingState | None = None,
) -> Explanation:
    """`platforms` are the reference and the target, and `words` start with the tool.

    A command of a test comes with the `state` that the test gave it.
    """
    tool, platforms = _on_both(words[0], platforms)
    command_line = CommandLine(words[1:])
    arguments, start = command_line.arguments, state or StartingState.of_this_process()
    reference, target = (
        ToolRunner(each, tool, command_line, options, start) for each in platforms
    )
    expected = reference.run(arguments, reads=True)
    if expected.usage_error:
        raise UserError(expected.usage_error)
    actual = target.run(arguments)
    judgement = comparison.compare(
        actual.recording,
        expected.recording,
        repeat_reference=functools.partial(reference.repeat, actual.patience),
        repeat_target=functools.partial(target.repeat, actual.patience),
    )
    differences = {each.stream: each for each in judgement.differences}
    found = Explanation(
        "unstable" if judgement.doubts else "same",
        expected,
        actual,
        list(differences),
        [each.stream for each in judgement.varying],
        judgement.gaps,
        files_read(e for each in expected.invocations for e in each.events),
    )
    if differences:
        found.verdict = "different"
        found.experiments = Experiments(
            reference, target, expected, actual, judgement.repeats
        )
        _explain_difference(found, found.experiments, differences, provide_debugger)
        found.debug = debug_line.find(found.experiments, words[1:], is_test=bool(state))
    return found
