"""Finds the first stage at which two runs part: parsing, a pass, or output."""

from __future__ import annotations

import contextlib
import dataclasses
import itertools
import os
import re
from collections.abc import Sequence

from ..errors import UserError
from ..platform import programs
from ..platform.arguments import OUTPUT_OPTIONS, Argument
from . import listing, parts, values
from .listing import Place
from .runner import ToolOutput, ToolRunner, parse_options

#: Options that would hide or reshape what the probes need to see.
_PRESENTATION = "|".join(
    (
        *OUTPUT_OPTIONS,
        "mlir-print-(?!elementsattrs-with-hex).*|mlir-elide-.*|mlir-pretty-debuginfo",
        "mlir-timing.*|mlir-pass-statistics.*|mlir-disable-threading|color",
        "emit-bytecode.*|elide-resource-data-from-bytecode|verify-diagnostics",
    )
)
_HEX = "mlir-print-elementsattrs-with-hex-if-larger"
#: What a reader of the same input has to be told too.
_PARSER_OPTIONS = (
    "allow-unregistered-dialect|no-implicit-module|split-input-file|irdl-file"
    "|load-dialect-plugin"
)
_GENERIC = parse_options(
    "--mlir-print-op-generic", "--mlir-print-debuginfo", "--mlir-disable-threading"
)
_DECIMAL = parse_options(f"--{_HEX}=-1")
_OPTIMIZER_OPTIONS = (b"--pass-pipeline", b"--mlir-print-ir-before-all")
_NO_PASSES = parse_options("--mlir-debug-counter=pass-execution-count=0")
_TRACE = parse_options("--mlir-print-ir-before-all", "--mlir-print-ir-after-all")
#: MLIR 19 writes "Name (flag)", and MLIR 23 "Name: flag{options}".
DUMP_HEADER = re.compile(
    r"// -----// IR Dump (?P<when>Before|After) (?P<name>.*?)(?: Failed)?"
    r"(?:(?: \(|: )(?P<flag>[^\s(){}']*)(?:\)|\{.*\})?)?(?: Failed)?"
    r"(?: \('.*\))? //----- //$"
)
_LLVM_SYMBOL = re.compile(r'(?:define [^@]*)?@"?([^"(= ]+)')
_BYTECODE_MAGIC = b"ML\xefR"


@dataclasses.dataclass
class Divergence:
    #: "parsing", "pass" or "output".
    stage: str
    pass_name: str | None = None
    place: Place = dataclasses.field(default_factory=Place)
    mismatch: values.Mismatch = dataclasses.field(default_factory=values.Mismatch)
    #: The first lines that differ, on the reference and the target.
    lines: tuple[str, str] | None = None
    is_bytecode: bool = False
    #: Whether the same operations come in another order.
    is_reordering: bool = False
    #: The name of the pass's class.
    pass_class: str = ""

    def in_pass(self, header: re.Match[str]) -> Divergence:
        name = header["flag"] or header["name"]
        own = header["name"].rpartition("::")[2]
        return dataclasses.replace(self, stage="pass", pass_name=name, pass_class=own)


def _lines(data: bytes) -> list[str]:
    return data.decode(errors="backslashreplace").split("\n")


def _first_line(reference: Sequence[str], target: Sequence[str]) -> int | None:
    pairs = enumerate(itertools.zip_longest(reference, target))
    return next((index for index, (a, b) in pairs if a != b), None)


def _describe(
    stage: str, reference: list[str], target: list[str], index: int
) -> Divergence:
    a, b = ("".join(lines[index : index + 1]) for lines in (reference, target))
    # An error on the target says more than the line that it displaced.
    places = [listing.locate(lines, index) for lines in (target, reference)]
    place = next((place for place in places if place != Place()), Place())
    if len(target) <= index + 1 and not b:
        place = Place()
    is_comparable = (": error: " in a) == (": error: " in b)
    mismatch = values.compare_lines(a, b) if is_comparable else values.Mismatch()
    # Later passes may make more of a reordering, so only the first dump counts.
    later = (n for n in range(index, len(reference)) if DUMP_HEADER.match(reference[n]))
    end = next(later, None)
    if listing.is_reordering(reference[:end], target[:end]):
        return Divergence(stage, None, place, lines=(a, b), is_reordering=True)
    return Divergence(stage, None, place, mismatch, (a, b))


def _compare(
    stage: str, reference: ToolOutput, target: ToolOutput
) -> Divergence | None:
    for pair in (reference.stderr, target.stderr), (reference.stdout, target.stdout):
        a, b = map(_lines, pair)
        if (index := _first_line(a, b)) is not None:
            return _describe(stage, a, b, index)
    return Divergence(stage) if reference.status != target.status else None


class StageFinder:
    """Reruns a command that is known to differ, with options that show why."""

    def __init__(self, reference: ToolRunner, target: ToolRunner) -> None:
        self.reference, self.target = reference, target
        self.command_line = target.command_line
        #: A script may call a tool that has.
        self._has_mlir = programs.is_script(reference.file) or (
            programs.examine(reference.platform, reference.file).contains_mlir
        )
        offered = b""
        if self._has_mlir:
            offered = reference.run(parse_options("--help")).stdout
        #: Whether the tool is made like mlir-opt, and so can show its passes' work.
        self.is_opt = all(option in offered for option in _OPTIMIZER_OPTIONS)
        #: The input as the reference parsed it, in the generic form.
        self.parsed: list[str] = []
        self.trace: list[str] = []
        given = self.command_line.without(f"{_PRESENTATION}|{_HEX}")
        #: The arguments that print the IR before and after each pass.
        self.tracing = _GENERIC + _DECIMAL + _TRACE + given

    def _optimizers(self) -> tuple[ToolRunner, ToolRunner] | None:
        """The tools that can show IR. Translators and runners share their parser."""
        if self.is_opt:
            return self.reference, self.target
        with contextlib.suppress(UserError):
            return self.reference.with_tool("mlir-opt"), self.target.with_tool(
                "mlir-opt"
            )
        return None

    def _parsing(self) -> Divergence | None:
        if self.is_opt:
            given = self.command_line.without(
                f"{_PRESENTATION}|{_HEX}|mlir-debug-counter"
            )
        else:
            given = self.command_line.matching(_PARSER_OPTIONS)
            if not self.command_line.reads_stdin:
                given += parse_options("--", str(self.command_line.input))
        if not (sides := self._optimizers()):
            return None
        arguments = _GENERIC + _DECIMAL + _NO_PASSES + given
        reference = sides[0].run(arguments)
        if reference.usage_error or (reference.status and not self.is_opt):
            return None
        self.parsed = _lines(reference.stdout)
        return _compare("parsing", reference, sides[1].run(arguments))

    def _passes(self) -> Divergence | None:
        # LLVM buffers stdout unless it is a terminal.
        arguments = parse_options(f"-o={os.devnull}") + self.tracing
        reference, again, target = (
            _lines(side.run(arguments, terminal=True).stdout)
            for side in (self.reference, self.reference, self.target)
        )
        self.trace = reference
        # Passes that print addresses or times must not get the blame for them.
        for index in range(min(map(len, (reference, again, target)))):
            if reference[index] != again[index]:
                target[index] = reference[index]
        if (first := _first_line(reference, target)) is None:
            return None
        if not (header := self._pass_at(first)):
            return None
        return _describe("pass", reference, target, first).in_pass(header)

    def _pass_at(self, index: int) -> re.Match[str] | None:
        """The pass that ran last before a line of the trace, or was running."""
        headers = map(DUMP_HEADER.match, reversed(self.trace[:index]))
        return next(filter(None, headers), None)

    def _blob_maker(self, divergence: Divergence) -> Divergence:
        """Dumps from nested passes leave out resources, so theirs show up late."""
        name = divergence.lines and listing.defined_name(divergence.lines[0])
        if (
            name
            and name[0] not in "#!"
            and not any(listing.uses(t, name) for t in self.parsed)
        ):
            users = (i for i, line in enumerate(self.trace) if listing.uses(line, name))
            if maker := self._pass_at(next(users, 0)):
                return divergence.in_pass(maker)
        return divergence

    def _printing(self) -> Divergence | None:
        arguments = _GENERIC + self.command_line.without(_PRESENTATION)
        reference = self.reference.run(arguments)
        again = self.reference.run(arguments)
        if reference.usage_error or _compare("output", reference, again):
            return None
        return _compare("output", reference, self.target.run(arguments))

    def _bytecode(self, reference: bytes, target: bytes) -> Divergence:
        """Has the reference read both files, which gives names and types."""
        raw = values.compare_bytes(reference, target)
        found = None
        if sides := self._optimizers():
            file = self.command_line.scratch / "output.mlirbc"
            arguments: list[Argument] = _GENERIC + _DECIMAL + parse_options(str(file))
            arguments += self.command_line.matching(_PARSER_OPTIONS)
            results = []
            for content in (reference, target):
                file.write_bytes(content)
                results.append(sides[0].run(arguments))
            found = _compare("output", *results)
        found = found or Divergence("output")
        if not found.mismatch.elements:
            found.mismatch = raw
        found.is_bytecode = True
        return found

    def _output(self, reference: bytes, target: bytes) -> Divergence:
        if reference.startswith(_BYTECODE_MAGIC) and target:
            return self._bytecode(reference, target)
        if b"\0" in reference[:4096] + target[:4096]:
            mismatch = values.compare_bytes(reference, target)
            module = listing.locate_text(self.parsed, '"spirv.module"')
            return Divergence(
                "output", None, module if mismatch.is_spirv else Place(), mismatch
            )
        if self.is_opt and (found := self._printing()):
            return found
        a, b = _lines(reference), _lines(target)
        if (index := _first_line(a, b)) is None:
            return Divergence("output")
        found = _describe("output", a, b, index)
        symbols = (_LLVM_SYMBOL.match(line) for line in reversed(a[: index + 1]))
        if found.place == Place() and (symbol := next(filter(None, symbols), None)):
            found.place = listing.locate_text(self.parsed, f'sym_name = "{symbol[1]}"')
        return found

    def find(self, reference: bytes, target: bytes) -> Divergence:
        """Takes the first stream that differs, as each side wrote it."""
        if self._has_mlir and (found := self._parsing()):
            return found
        found = self._passes() if self.is_opt and self.parsed else None
        found = self._blob_maker(found or self._output(reference, target))
        # The wider number is one that the input has, or that an earlier pass made.
        first = found.lines[0] if found.lines else None
        earlier = itertools.takewhile(lambda line: line != first, self.trace)
        known = [*listing.inline_blobs("\n".join(self.parsed)).split("\n"), *earlier]
        found.mismatch = parts.recognize(found.mismatch, known)
        return found
