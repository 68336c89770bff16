"""The files that a run was seen to use. They only ever add to the cache's key."""

from __future__ import annotations

import functools
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..execution import guard, watch
from ..execution.machine import HOST_TOOLS
from ..execution.recording import Invocation, Recording
from ..platform import programs
from ..platform.platforms import Platform

#: The system's programs that depend on nothing but their arguments, environment
#: and files. Another may ask the clock or the network.
_PLAIN_PROGRAM = re.compile(
    r"/(usr/)?bin/(\[|basename|bash|cat|cmp|comm|cp|cut|dash|diff|dirname|echo|env|"
    r"expr|false|[ef]?grep|head|mkdir|mktemp|mv|od|paste|printf|rm|sed|seq|sh|sort|"
    r"tac|tail|tee|test|touch|tr|true|uniq|wc|xargs)|.*/ctest|"
    r".*/ld-linux[\w-]*\.so\.\d"
)

#: Paths that describe the process or the machine, or that hold nothing.
_NO_INPUT = re.compile(
    r"/dev/(null|tty|std\w+|fd/\d+)|/proc/(self|\d+|sys/vm)/.*|/proc/(cpu|mem)info|"
    r"/sys/devices/system/cpu.*"
)

_THIS_MACHINE = Platform(
    "", Path(), f"{os.name == 'posix' and os.uname().machine}-linux", sys.byteorder
)

_MOST_LINKS = 40

_CHANGING = (watch.WRITTEN, watch.CHANGED)

#: For each path, whether it was read, and not just looked at.
Inputs = dict[str, bool]


@functools.cache
def _with_libraries(platform: Platform, file: str, search_path: str) -> list[str]:
    """An ELF file, the libraries that it loads, and any that could replace them."""
    processor = programs.processor_of(Path(file))
    if processor is None:
        return [file]
    runs_on = (
        platform
        if processor == programs.platform_processor(platform)
        else _THIS_MACHINE
    )
    loaded = programs.loaded_by(runs_on, Path(file), search_path)
    return [file, *map(str, loaded.images), *loaded.rivals]


def _named_by(invocation: Invocation, platform: Platform) -> Iterator[str]:
    """The loader looks for libraries where no call of the C library shows it."""
    folders = invocation.environment.get("LD_LIBRARY_PATH", "")
    words = [invocation.tool, invocation.environment.get("LD_PRELOAD", "")]
    words += [argument.value or "" for argument in invocation.arguments]
    parts = set(words)
    for word in words:
        if not os.path.lexists(os.path.join(invocation.folder, word)):
            parts.update(re.split(r"[=,: {}]", word))
    for part in parts:
        if "/" in part:
            path = os.path.join(invocation.folder, part)
            yield from _with_libraries(platform, path, folders)
        elif ".so" in part:
            yield from (os.path.join(f, part) for f in folders.split(":") if f)


def _leave_run_folder(run_folder: str, path: str, links: int = 0) -> str:
    """Follows the links in the run's folder, which will not last, and no others."""
    here, rest = run_folder, path.removeprefix(f"{run_folder}/").split("/")
    if not path.startswith(f"{run_folder}/"):
        return path
    while rest and f"{here}/".startswith(f"{run_folder}/"):
        step = os.path.normpath(os.path.join(here, rest.pop(0)))
        if os.path.islink(step) and links < _MOST_LINKS:
            target = "/".join([os.path.join(here, os.readlink(step)), *rest])
            return _leave_run_folder(run_folder, target, links + 1)
        here = step
    return "/".join([here, *rest])


def _is_understood(recording: Recording, program: str) -> bool:
    real = Path(os.path.realpath(program))
    if _PLAIN_PROGRAM.fullmatch(str(real)) or programs.is_named(real, HOST_TOOLS):
        return True
    # A script may ask the clock or the network.
    commands = (each.command for each in recording.invocations if not each.is_python)
    own = {shutil.which(word) or word for command in commands for word in command}
    return any(real == Path(word).resolve() for word in own - {sys.executable})


def _is_all_seen(recording: Recording) -> bool:
    """Whether each process reported its files, and depends on nothing else."""
    machine, events = recording.machine, recording.all_events
    if not machine.watch.host or guard.silent(recording):
        return False
    # Only a worker's first command would show what such an emulator does.
    emulator = machine.platform.emulator and shutil.which(machine.platform.emulator[0])
    if emulator and programs.is_script(Path(emulator)):
        return False
    built_ins = {event.process for event in events if event.kind == watch.BUILT_IN}
    started = {
        e.path for e in events if e.kind == watch.PROGRAM and e.process not in built_ins
    }
    return all(_is_understood(recording, program) for program in started)


def _has_side_effects(recording: Recording, run_folder: str) -> bool:
    """Whether it changed a file that outlasts it, which a cached test would not."""
    changed = {path for each in recording.invocations for path in each.changed}
    changed |= {e.path for e in recording.all_events if e.kind in _CHANGING}
    # A JIT leaves its dumps in .debug.
    own = (f"{recording.home}/", f"{run_folder}/.debug", f"{run_folder}/ctest.lock")
    for path in (_leave_run_folder(run_folder, each) for each in changed):
        is_own = path.startswith(own) or recording.home.is_relative_to(path)
        if not is_own and not _NO_INPUT.fullmatch(path):
            return True
    return False


def _used(recording: Recording, run_folder: str) -> Iterator[tuple[str, bool]]:
    """Each path as it was spelled, and whether it was read."""

    def in_events(events: Iterable[watch.Event]) -> set[tuple[str, bool]]:
        return {
            (path, kind != watch.PROBED)
            for kind, _, path in events
            if kind not in _CHANGING and os.path.isabs(path)
        }

    platform = recording.machine.platform
    yield from in_events(recording.all_events)
    for invocation in recording.invocations:
        yield from ((path, False) for path in _named_by(invocation, platform))
        # qemu looks for each of a guest's paths in its own root first.
        for root in programs.roots(platform)[:-1]:
            for path, is_read in in_events(invocation.events):
                if not path.startswith((run_folder, "/proc/")):
                    yield f"{root}{path}", is_read


def of(recording: Recording) -> Inputs | None:
    """None if the run's verdict must not be cached."""
    run_folder = str(recording.machine.root.parent)
    if not _is_all_seen(recording) or _has_side_effects(recording, run_folder):
        return None
    found: Inputs = {}
    for spelled, is_read in set(_used(recording, run_folder)):
        path = _leave_run_folder(run_folder, spelled)
        if _NO_INPUT.fullmatch(path) or f"{path}/".startswith(f"{run_folder}/"):
            continue
        if path.startswith("/dev/"):
            return None
        found[path] = is_read or found.get(path, False)
    return found
