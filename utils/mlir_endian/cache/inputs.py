"""The files that a trial was seen to use. They only ever add to the cache's key."""

from __future__ import annotations

import functools
import os
import re
import shutil
import sys
from collections.abc import Iterator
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
    r"tac|tail|tee|test|touch|tr|true|uniq|wc|xargs)|.*/ld-linux[\w-]*\.so\.\d"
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


@functools.cache
def _with_libraries(platform: Platform, file: str, search_path: str) -> list[str]:
    """An ELF file, the libraries that it loads, and any that could replace them."""
    processor = programs.machine(Path(file))
    if processor is None:
        return [file]
    runs_on = platform if processor == programs.machine_of(platform) else _THIS_MACHINE
    loaded = programs.loaded_by(runs_on, Path(file), search_path)
    return [file, *map(str, loaded.images), *loaded.rivals]


def _named_by(invocation: Invocation, platform: Platform) -> Iterator[tuple[str, bool]]:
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
            yield from (
                (file, False) for file in _with_libraries(platform, path, folders)
            )
        elif ".so" in part:
            yield from ((os.path.join(f, part), False) for f in folders.split(":") if f)


def _beyond(run_folder: str, path: str, links: int = 0) -> str:
    """Follows the links in the run's folder, which will not last, and no others."""
    here, rest = run_folder, path.removeprefix(f"{run_folder}/").split("/")
    if not path.startswith(f"{run_folder}/"):
        return path
    while rest and f"{here}/".startswith(f"{run_folder}/"):
        step = os.path.normpath(os.path.join(here, rest.pop(0)))
        if os.path.islink(step) and links < _MOST_LINKS:
            target = "/".join([os.path.join(here, os.readlink(step)), *rest])
            return _beyond(run_folder, target, links + 1)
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


def of(recording: Recording) -> dict[str, bool] | None:
    """The paths that a trial used, and whether each was read. None if in doubt."""
    machine, events = recording.machine, recording.all_events
    platform, run_folder = machine.platform, str(machine.root.parent)
    if not machine.watch.host or guard.silent(recording):
        return None
    # Only a worker's first command would show what such an emulator does.
    emulator = platform.emulator and shutil.which(platform.emulator[0])
    if emulator and programs.is_script(Path(emulator)):
        return None

    used = {
        each
        for invocation in recording.invocations
        for each in _named_by(invocation, platform)
    }
    changed = {
        path for invocation in recording.invocations for path in invocation.changed
    }
    built_ins = {event.process for event in events if event.kind == watch.BUILT_IN}
    for kind, process, path in set(events):
        if kind in (watch.WRITTEN, watch.CHANGED):
            changed.add(path)
        elif os.path.isabs(path):
            used.add((path, kind != watch.PROBED))
        is_other = kind == watch.PROGRAM and process not in built_ins
        if is_other and not _is_understood(recording, path):
            return None
    # qemu looks for each of a guest's paths in its own root first.
    for root in programs.roots(platform)[:-1]:
        for kind, _, path in {
            event for invocation in recording.invocations for event in invocation.events
        }:
            if not path.startswith((run_folder, "/proc/")) and os.path.isabs(path):
                used.add((f"{root}{path}", kind != watch.PROBED))

    # Leaving a test out would leave out what it does to the world.
    own = (f"{recording.home}/", f"{run_folder}/.debug")  # The second is a JIT's.
    for path in (_beyond(run_folder, path) for path in changed):
        is_on_the_way = f"{recording.home}/".startswith(f"{path}/")
        is_own = is_on_the_way or path.startswith(own)
        if not is_own and not _NO_INPUT.fullmatch(path):
            return None
    found: dict[str, bool] = {}
    for path, is_read in used:
        path = _beyond(run_folder, path)
        if not _NO_INPUT.fullmatch(path) and not f"{path}/".startswith(
            f"{run_folder}/"
        ):
            if path.startswith("/dev/"):
                return None
            found[path] = is_read or found.get(path, False)
    return found
