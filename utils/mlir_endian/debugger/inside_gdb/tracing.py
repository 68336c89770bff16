"""Stops at lines of the user's source, to record their values or to change them.

One execution of a line is a *step*. It ends at the next stop in the same frame.
"""

from __future__ import annotations

import collections
import contextlib
import dataclasses
import functools
import itertools
import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import gdb

from .. import source
from . import session
from .session import JOB, do
from .variables import Variable

#: A stop takes milliseconds, so after this many a line is watched only briefly.
_MANY_STEPS = 600
_MOST_HITS, _FEW_HITS = 48, 2

_Line = tuple[str, int]
#: Is called as a step ends, with the line that comes next.
_Ending = Callable[[_Line], None]


@dataclasses.dataclass
class _OpenStep:
    stack_pointer: int
    function: str | None
    end: _Ending


def _has_code(file: str, line: int) -> bool:
    """gdb would move a breakpoint from any other line to the next."""
    try:
        places = gdb.decode_line(f"'{os.path.basename(file)}':{line}")[1] or ()
    except gdb.error:
        return False
    return any(each.line == line and each.pc for each in places)


class _Tracer:
    def __init__(self) -> None:
        self._breakpoints: dict[_Line, Any] = {}
        self._open: list[_OpenStep] = []
        self.hits: collections.Counter[_Line] = collections.Counter()

    def watch(self, lines: Iterable[_Line]) -> None:
        """A line of a library that is not loaded yet has to be given again."""
        for file, line in lines:
            if (file, line) not in self._breakpoints and _has_code(file, line):
                self._breakpoints[file, line] = gdb.Breakpoint(source=file, line=line)

    def stop_watching(self, line: _Line) -> None:
        self._breakpoints[line].enabled = False

    def steps(self, name: str, on_load: Callable[[], None]) -> Iterator[_Line]:
        """Runs the tool, and stops at the start of each step."""
        for hit in session.run(name, on_load):
            lines = sorted(k for k, each in self._breakpoints.items() if each in hit)
            self._end_steps(lines[0])
            for line in lines:
                self.hits[line] += 1
                yield line
        for each in self._breakpoints.values():
            each.delete()

    def at_end_of_step(self, end: _Ending) -> None:
        self._open.append(_OpenStep(*self._position(), end))

    @staticmethod
    def _position() -> tuple[int, str | None]:
        frame = gdb.selected_frame()
        return int(frame.read_register("sp")), frame.name()

    def _end_steps(self, following: _Line) -> None:
        stack_pointer, function = self._position()
        # The stack grows down, so the others are of functions that have returned.
        steps = [each for each in self._open if each.stack_pointer >= stack_pointer]
        self._open = []
        for step in steps:
            if (step.stack_pointer, step.function) == (stack_pointer, function):
                step.end(following)
            else:
                self._open.append(step)


def _variables(line: _Line) -> Iterator[tuple[source.Access, Variable]]:
    for access in source.accesses(*line):
        with contextlib.suppress(gdb.error):
            yield access, Variable(access.text)


def _origin(name: str) -> int | str | None:
    """For a local variable, "caller" or the line that declares it."""
    block: Any = gdb.selected_frame().block()
    while block and not block.is_static:
        for symbol in block:
            if symbol.name == name:
                return "caller" if symbol.is_argument else int(symbol.line)
        block = block.superblock
    return None


def _caller() -> dict[str, Any] | None:
    """The nearest frame of the user's above this one."""
    for frame in itertools.islice(session.stack(), 1, 5):
        if (fields := session.describe(frame))["is_own"]:
            return fields
    return None


def _record_step(tracer: _Tracer, line: _Line) -> dict[str, Any]:
    """The fields of an `explain.guilt.Step`, some of which are filled in later."""
    frame = session.describe(gdb.selected_frame())
    frame |= {"file": line[0], "line": line[1], "is_own": True}
    step: dict[str, Any] = {
        "frame": frame,
        "caller": _caller(),
        "hit": tracer.hits[line],
        "values": {},
    }
    variables = dict(_variables(line))
    for access, variable in variables.items():
        role = (
            "addressed" if variable.is_array and access.role == "read" else access.role
        )
        step["values"][access.text] = {
            "role": "pointed to" if variable.is_pointer else role,
            "origin": _origin(access.text),
            "before": variable.read(),
            "after": {},
            "is_optimized_out": variable.is_optimized_out,
        }

    def end(following: _Line) -> None:
        step["following"] = following
        for access, variable in variables.items():
            step["values"][access.text]["after"] = variable.read()

    tracer.at_end_of_step(end)
    return step


def _own_files() -> set[str]:
    try:
        listed = re.split(r", |\n", do("info sources"))
    except gdb.error:
        return set()  # Nothing has debug information so far.
    files = {os.path.normpath(each) for each in listed if each.startswith("/")}
    return {each for each in files if not session.LIBRARY_FILE.search(each)}


def survey() -> None:
    """On the reference: chooses the lines, and answers with each of their steps."""
    tracer, passes, steps = _Tracer(), session.PassLog("usual"), []
    files: set[str] = set()
    signs: dict[_Line, tuple[str, str] | None] = {}

    def watch_new_files() -> None:
        if new := _own_files() - files:
            files.update(new)
            sources = source.Sources(new, seeks_calls=JOB["seeks_calls"])
            lines = sources.lines_to_watch(JOB["hints"])
            signs.update({line: sources.sign(*line) for line in lines})
            tracer.watch(lines)

    for line in tracer.steps("usual", watch_new_files):
        steps.append(_record_step(tracer, line))
        steps[-1] |= {
            "sign": signs[line],
            "is_in_pass": passes.is_in_pass(),
            "written": session.output_file("usual").stat().st_size,
        }
        if tracer.hits[line] >= (_MOST_HITS if len(steps) < _MANY_STEPS else _FEW_HITS):
            tracer.stop_watching(line)
    session.answer(steps)


def follow() -> None:
    """On the target: answers with as many steps of each line as the reference had."""
    tracer, steps = _Tracer(), []
    wanted = {(file, line): count for file, line, count in JOB["lines"]}
    for line in tracer.steps("usual", lambda: tracer.watch(wanted)):
        steps.append(_record_step(tracer, line))
        if tracer.hits[line] >= wanted[line]:
            tracer.stop_watching(line)
    session.answer(steps)


def _apply(tracer: _Tracer, patch: dict[str, Any], numbers: dict[str, Any]) -> None:
    variable = Variable(patch["expression"])
    if patch["when"] == "after":
        final = numbers
    else:
        # Only this line is to see the change.
        final = variable.read()
        if patch["when"] == "reversed":
            variable.reverse_bytes()
        else:
            variable.write(numbers)

    def end(_: _Line) -> None:
        with contextlib.suppress(gdb.error):
            variable.write(final)

    tracer.at_end_of_step(end)


def transplant() -> None:
    """On the reference: runs once for each patch, until one gives the target's result.

    A patch puts the target's numbers in place of those that an expression names.
    """
    for number, patch in enumerate(JOB["patches"]):
        tracer, here = _Tracer(), tuple(patch["line"])
        lines = [here, *map(tuple, patch["following"])]
        remaining = {int(hit): numbers for hit, numbers in patch["numbers"].items()}
        for line in tracer.steps(str(number), functools.partial(tracer.watch, lines)):
            if not remaining:
                tracer.stop_watching(line)
            elif line == here and tracer.hits[line] in remaining:
                with contextlib.suppress(gdb.error):
                    _apply(tracer, patch, remaining.pop(tracer.hits[line]))
        session.answer(reproduces := _reproduces(str(number)))
        if reproduces:
            return


def _reproduces(name: str) -> bool:
    """Whether a run has the text that only the target had, or else its status."""
    if JOB["symptom"] is None:
        return bool(session.status() == JOB["status"])
    files = [session.output_file(name), *map(Path, JOB["files"])]
    content = b"\n" + b"".join(each.read_bytes() for each in files if each.is_file())
    return bool(content.count(JOB["symptom"].encode("latin-1")) > JOB["usual_count"])
