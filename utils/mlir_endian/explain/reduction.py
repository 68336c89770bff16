"""Cuts an input down, for as long as the platforms differ on it in the same way.

It works on the text, since mlir-reduce knows neither a project's dialects nor the
spelling of a literal, which may be just what goes wrong.
"""

from __future__ import annotations

import itertools
import os
import re
import shlex
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from .. import comparison, whole_file
from ..errors import UserError
from ..execution import sandbox
from ..platform.arguments import spell
from . import values
from .experiments import Experiments
from .runner import ToolOutput

_SPLIT = "// -----"
#: Stands for `%t` while the other percent signs are escaped.
_TEMPORARY = "MLIR_ENDIAN_TEMPORARY"
_COMMENT = re.compile(r"\s*(//(?! -----)|#(?![\w-])|$)")
_DIRECTIVE = re.compile(r"\s*(//|#) *(RUN|REQUIRES|UNSUPPORTED|XFAIL|(RE)?DEFINE):")
_NOT_CODE = re.compile(r'"(?:[^"\\]|\\.)*"|//.*')
_LAST_COMMA = re.compile(r",(\s*\})")

#: The numbers of some lines, which go or stay together.
_Piece = Sequence[int]


class _OutOfTime(Exception):
    pass


def _signature(expected: ToolOutput, actual: ToolOutput) -> object:
    """What has to stay, so that one bug is not reduced to another."""
    found = comparison.judge(actual.recording, expected.recording)
    firsts: dict[str, object] = {}
    for each in found.differences:
        reference, target = b"".join(each.samples[:1]), each.target or b""
        if b"\0" in reference + target:
            elements = values.compare_bytes(reference, target).elements
        else:
            at = (
                reference.rfind(b"\n", 0, values.first_difference(reference, target))
                + 1
            )
            a, b = (
                t[at:].partition(b"\n")[0].decode("latin-1")
                for t in (reference, target)
            )
            if not a or not b or ": error: " in a + b:
                # One side has stopped, and any output at all shows that.
                firsts[each.stream] = [t.partition(": error: ")[2] for t in (a, b)]
                continue
            elements = values.compare_lines(a, b).elements
        firsts[each.stream] = [(str(e.reference), str(e.target)) for e in elements[:1]]
    # Nothing that a tool wrote before it crashed is of interest.
    return expected.status, actual.status, None if actual.status < 0 else firsts


def _blocks(braces: Sequence[int], kept: Sequence[int], level: int) -> list[_Piece]:
    """The lines within `level` braces, each with the block that it opens."""
    pieces: list[list[int]] = []
    depth = 0
    for number in kept:
        after = depth + braces[number]
        if depth == level and after >= level:
            pieces.append([number])
        elif depth > level and pieces:
            pieces[-1].append(number)
        depth = after
    return list(pieces)


def _run_line(experiments: Experiments) -> str:
    command_line = experiments.target.command_line
    arguments = []
    for each in command_line.without("o"):
        if each.is_output and each.value and each.value != "-":
            arguments.append(each.with_value(f"{_TEMPORARY}{Path(each.value).suffix}"))
        elif each.name or each.value not in ("-", command_line.input_word):
            arguments.append(each)
    words = shlex.join([experiments.target.file.name, *spell(arguments)])
    words = words.replace("%", "%%").replace(_TEMPORARY, "%t")
    for side in experiments.reference, experiments.target:
        if folder := side.platform.library_dir:
            words = words.replace(f"{folder}/", "%mlir_lib_dir/")
    mark = "#" if command_line.input.suffix == ".pbtxt" else "//"
    source = "<%s" if command_line.reads_stdin else "%s"
    return os.fsencode(f"{mark} RUN: {words} {source}\n").decode("latin-1")


def refuse_input(output: Path, inputs: Iterable[str]) -> None:
    """Raises UserError if `output` is one of `inputs`, under whatever name."""
    if output.exists() and any(
        os.path.exists(i) and output.samefile(i) for i in inputs
    ):
        raise UserError(f"'{output}' is an input, so choose another file for -o")


class Reducer:
    def __init__(self, experiments: Experiments, output: Path) -> None:
        self._experiments, self._output = experiments, output
        command_line = self._command_line = experiments.target.command_line
        if (source := command_line.source()) is None:
            raise UserError("only an input that is text can be reduced")
        # Through a pipe, only the content shows which file the input is.
        if output.exists() and output.read_bytes().decode("latin-1") == source:
            raise UserError(
                f"'{output}' holds the input, so choose another file for -o"
            )
        self._lines = source.removesuffix("\n").split("\n")
        self._kept = list(range(len(self._lines)))
        codes = (_NOT_CODE.sub("", line) for line in self._lines)
        #: How many each line opens.
        self._braces = [code.count("{") - code.count("}") for code in codes]
        self._header = ""
        self._wanted = _signature(experiments.expected, experiments.actual)
        self._deadline = 0.0
        self._run_line = _run_line(experiments)
        self._save(source)

    def _save(self, text: str) -> None:
        whole_file.write(self._output, text.encode("latin-1"))

    def _differs(self, text: str) -> bool:
        experiments, results = self._experiments, []
        for side in experiments.reference, experiments.target:
            if (left := self._deadline - time.monotonic()) <= 0:
                raise _OutOfTime
            seconds = min(left, experiments.actual.patience)
            try:
                result = side.run(
                    self._command_line.arguments, source=text, seconds=seconds
                )
            except UserError:
                return False
            results.append(result)
            # Most attempts are not valid, which the faster side can tell.
            if results[0].status != experiments.expected.status:
                return False
        return _signature(*results) == self._wanted

    def _try(self, kept: list[int], header: str) -> bool:
        if kept and self._lines[kept[0]].startswith(_SPLIT):
            kept = kept[1:]
        text = header + "".join(f"{self._lines[number]}\n" for number in kept)
        code, mark, resources = text.partition("{-#")
        text = code + mark + _LAST_COMMA.sub(r"\1", resources)
        with sandbox.current().discarding():
            differs = self._differs(text)
        if differs:
            self._kept, self._header = kept, header
            self._save(text)
        return differs

    def _remove(self, pieces: Sequence[_Piece]) -> None:
        """Halves what cannot go at once. Users come after definitions, so go first."""
        gone = {number for piece in pieces for number in piece}
        kept = [number for number in self._kept if number not in gone]
        if gone and not self._try(kept, self._header) and len(pieces) > 1:
            self._remove(pieces[len(pieces) // 2 :])
            self._remove(pieces[: len(pieces) // 2])

    def _matching(self, matches: Callable[[str], object]) -> list[_Piece]:
        return [[number] for number in self._kept if matches(self._lines[number])]

    def _reduce(self) -> None:
        directives = {piece[0] for piece in self._matching(_DIRECTIVE.match)}
        self._try([n for n in self._kept if n not in directives], self._run_line)
        parts: list[list[int]] = [[]]
        for number in self._kept:
            if self._lines[number].startswith(_SPLIT):
                parts.append([])
            parts[-1].append(number)
        if len(parts) > 1:
            self._remove(parts)
        self._remove(self._matching(_COMMENT.match))
        before = None
        while before != len(self._kept):
            before = len(self._kept)
            for level in range(max(itertools.accumulate(self._braces)) + 1):
                self._remove(_blocks(self._braces, self._kept, level))

    def run(self, seconds: float) -> str:
        """Saves each step forward, and says how far it got."""
        self._deadline, ending = time.monotonic() + seconds, ""
        try:
            self._reduce()
        except _OutOfTime:
            ending = ", when the time was up"
        count = len(self._kept) + self._header.count("\n")
        title = f"Reduced from {len(self._lines)} lines to {count}{ending}"
        return f"{title}:\n  {self._output}"
