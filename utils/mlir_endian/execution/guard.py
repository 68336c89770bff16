"""Finds what keeps a recording from counting as one of its platform."""

from __future__ import annotations

import collections
import functools
import os
import re
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from ..platform import elf, programs
from . import tools, watch
from .machine import HOST_TOOLS
from .recording import Recording
from .rules import PERMIT
from .watch import Event

_LOADS = re.compile(r"load|load-\w+-plugin|shared-libs")


def _processor(path: str) -> bytes | None:
    return programs.processor_of(Path(path)) if os.path.isabs(path) else None


def _mlir_processor(path: str) -> bytes | None:
    """The processor of a file, if it contains MLIR."""
    processor = _processor(path)
    if processor and programs.has_mlir(Path(os.path.realpath(path))):
        return processor
    return None


def _may_run_here(recording: Recording, names: Sequence[str]) -> bool:
    """`names` are the programs that one process was, one after another."""
    machine = recording.machine
    scratch_folder = machine.root.parent
    for name in names:
        real = Path(os.path.realpath(name))
        is_generator = (
            programs.is_named(real, HOST_TOOLS)
            and programs.processor_of(real)
            and not real.is_relative_to(scratch_folder)
        )
        is_permitted = name.startswith(f"{scratch_folder}/{PERMIT}")
        is_declared = programs.is_named(Path(name), machine.platform.host_tools)
        if is_generator or is_permitted or is_declared:
            return True
    return False


def _mlir_binaries_run(
    recording: Recording, events: Iterable[Event], *, is_own: bool
) -> list[str]:
    """The first binary that contains MLIR in each process. Skips allowed host tools."""
    platform = recording.machine.platform
    own = programs.platform_processor(platform)
    names, found = collections.defaultdict(list), {}
    processor_of = functools.cache(_mlir_processor)
    for kind, process, path in events:
        if kind in (watch.PROGRAM, watch.STARTED):
            names[process].append(path)
        if process in found or kind not in (
            watch.PROGRAM,
            watch.LIBRARY,
            watch.STARTED,
        ):
            continue
        processor = processor_of(path)
        if not processor or programs.is_named(Path(path), platform.host_tools):
            continue
        is_the_platforms = processor == own
        if is_the_platforms == is_own:
            found[process] = path
    intruders = (p for n, p in found.items() if not _may_run_here(recording, names[n]))
    return list(dict.fromkeys(intruders))


def unrecorded(recording: Recording) -> list[str]:
    """The platform's programs with MLIR that the recorder did not start.

    A test may give the emulator options of its own, and a static program cannot be
    watched.
    """
    ran = (event for event in recording.events if event.kind != watch.STARTED)
    return _mlir_binaries_run(recording, ran, is_own=True)


def _foreign_libraries(recording: Recording) -> Iterator[str]:
    """A tool only warns of a plugin that it cannot load, and goes on without it."""
    platform = recording.machine.platform
    for invocation in recording.invocations:
        lists = (
            a.value or "" for a in invocation.arguments if _LOADS.fullmatch(a.name)
        )
        for file in (
            Path(invocation.folder, p) for each in lists for p in each.split(",")
        ):
            processor = programs.processor_of(file)
            if processor and processor != programs.platform_processor(platform):
                yield (
                    f"{file} was built for {elf.describe(processor)}, so "
                    f"{invocation.name} of '{platform.name}' cannot load it"
                )


def errors(recording: Recording) -> list[str]:
    """Each makes the run a failure, even under `not`."""
    platform = recording.machine.platform
    found = list(
        dict.fromkeys(
            invocation.refusal
            for invocation in recording.invocations
            if invocation.refusal
        )
    )
    found += dict.fromkeys(_foreign_libraries(recording))
    if not platform.emulator:
        return found
    outside = _mlir_binaries_run(recording, recording.events, is_own=False)
    for path in _mlir_binaries_run(recording, recording.all_events, is_own=False):
        # We start this ourselves, for a tool that takes graphs.
        if path in outside or not _is_graph_reader(recording, path):
            processor = elf.describe(_mlir_processor(path) or b"")
            found.append(
                f"{path} contains MLIR and was built for {processor}, so it tells "
                f"nothing about '{platform.name}'; call the platform's tool, or let "
                f"this one run with --host-tool={os.path.basename(path)}"
            )
    return found


def _is_graph_reader(recording: Recording, path: str) -> bool:
    reader = tools.find_graph_reader(recording.machine.platform)
    return bool(reader and os.path.samefile(reader[-1], path))


def stand_ins(recording: Recording, host_programs: Collection[str]) -> Iterator[str]:
    """A doubt for each of a project's `host_programs` that ran, unless it may."""
    platform = recording.machine.platform
    ran = (e.path for e in recording.all_events if e.kind == watch.PROGRAM)
    for path in dict.fromkeys(filter(host_programs.__contains__, ran)):
        if platform.emulator and not programs.is_named(Path(path), platform.host_tools):
            yield (
                f"{path} is a program of this machine, and not of '{platform.name}'; "
                f"if that does no harm, give --host-tool={os.path.basename(path)}"
            )


def ran_host_python(recording: Recording) -> bool:
    """Whether a test ran a Python whose byte order is not its platform's."""
    if recording.machine.platform.byte_order == sys.byteorder:
        return False
    excuses = (watch.BUILT_IN, watch.ALLOWED)
    excused = {e.process for e in recording.events if e.kind in excuses}
    tools_run = (each.tool for each in recording.invocations if each.is_python)
    others = (
        path
        for kind, process, path in recording.events
        if kind == watch.PROGRAM and process not in excused
    )
    return any(map(_is_host_python, [*tools_run, *others]))


@functools.lru_cache(maxsize=4096)
def _is_host_python(path: str) -> bool:
    return _processor(path) == programs.HERE and programs.is_python(Path(path))


def _silent(events: Iterable[Event], recorders: Iterable[int]) -> list[str]:
    """The last program of each process that started more of them than reported."""
    starts: collections.Counter[int] = collections.Counter()
    # The recorder reports by leaving a recording.
    reports, last = collections.Counter(set(recorders)), {}
    for kind, process, path in events:
        if kind == watch.STARTED:
            starts[process] += 1
            last[process] = path
        elif kind in (watch.PROGRAM, watch.NOT_STARTED):
            reports[process] += 1
    return [
        path for process, path in last.items() if starts[process] > reports[process]
    ]


def silent(recording: Recording) -> list[str]:
    """The programs that were started, and did not report to the watch."""
    recorders = [invocation.process for invocation in recording.invocations]
    found = _silent(recording.events, recorders)
    for invocation in recording.invocations:
        found += _silent(invocation.events, recorders)
        # An emulator or a loader may report, though the tool does not.
        processor = programs.processor_of(Path(invocation.tool))
        reports = (e.path for e in invocation.events if e.kind == watch.PROGRAM)
        if not any(processor in (None, _processor(path)) for path in reports):
            found.append(invocation.tool)
    return found


def doubts(recording: Recording, search_path: str | None) -> Iterator[str]:
    """Why a program of this machine may have stood in for the platform's, unseen."""
    machine = recording.machine
    if not machine.platform.emulator or not machine.watch.host:
        return
    recorders = [invocation.process for invocation in recording.invocations]
    for path in _silent(recording.events, recorders):
        file = Path(shutil.which(path, path=search_path) or path)
        # Nothing can be preloaded into a static program, so its silence is no sign.
        if not programs.processor_of(file) or elf.dependencies(file).libraries:
            yield f"{path} ran, but what it did could not be seen"
    for kind, _, path in recording.events:
        if kind == watch.PROGRAM and not os.path.exists(path):
            yield f"{path} ran, and was gone before it could be examined"
