"""Sets aside code for each side's own processor, which cannot be compared.

Only running such code shows whether it is right. Code for a named target is the same
processor's on both sides, and so is compared like any other output.
"""

from __future__ import annotations

import functools
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..execution import watch
from ..execution.recording import Invocation, Recording
from ..platform import programs
from .content import Content
from .outputs import STATUS, Outputs

_CODE = Content.of(b"<code for the platform's own processor>")

#: How much of an output is read to tell what it is.
_HEAD = 1 << 16


class _Signs(NamedTuple):
    """Patterns for what only one processor's code has."""

    data_layout: bytes
    assembly: bytes


_SIGNS = {
    "s390x": _Signs(
        rb"E(-S\d+)?-m:e-i1:8:16", rb"\t(br|brasl|larl|stmg|lghi|lhi)\t%r\d"
    ),
    "x86_64": _Signs(rb"e-m:e-p270:", rb"\tretq\b|%[er](ax|sp|ip|di)\b|\.intel_syntax"),
    "aarch64": _Signs(rb"e-m:e-(p270:\S+)?i8:8:32", rb"\t(ldp|stp|adrp)\tx\d|\tw\d+, "),
    "powerpc64": _Signs(rb"E-m:e-(F\w+-)?i64:64", rb"\tblr\b"),
    "sparc64": _Signs(rb"E-m:e-i64:64", rb"\t(retl|restore)\b"),
}

_DIRECTIVE = re.compile(rb"^\t\.(text|file|section|globl)\b", re.M)
_INSTRUCTION = re.compile(rb"^\t[a-z]", re.M)

#: What follows from a triple in IR that has one, or in `--version`.
_DERIVED = re.compile(
    rb'"?target[-_](cpu|features)"? ?= ?("[^"]*"|#[^>]*>)|\balign(ment =)? \d+'
    rb"|Host CPU: .*|dlti\.dl_spec = #dlti\.dl_spec<([^<>]|<([^<>]|<[^<>]*>)*>)*>"
)

_TARGET_OPTION = re.compile(r"m?triple|m?arch|target")

#: These only translate, link or describe the code that they are given.
_CODE_TOOL = re.compile(r"llvm-.*|obj2yaml|opt|llc")
_JIT = re.compile(r"lli|.*-runner")

#: The part of a toolchain that makes code, and the options with which it makes none.
_CODE_MAKER = re.compile(r"(.*[/-])?(g?cc|[cg]\+\+|clang(\+\+)?|as|ld)([-.][\w.]+)?")
_QUERY = re.compile(r"--version|-E|-MM?|-fsyntax-only|-dump\w+|--?print-.*|-###")


def _has_any(content: Content, patterns: Sequence[bytes]) -> bool:
    return any(re.search(p, piece) for piece in content.pieces() for p in patterns)


def _is_own_assembly(head: bytes, processor: str, outputs: Outputs) -> bool:
    if not _DIRECTIVE.search(head):
        return False
    if processor in _SIGNS and re.search(_SIGNS[processor].assembly, head):
        return True
    # Data alone looks alike for any processor.
    has_target = any(
        _TARGET_OPTION.fullmatch(each.name)
        and not re.fullmatch(outputs.own_triple, each.value or "")
        for each in outputs.invocation.arguments
    )
    return not has_target and not _INSTRUCTION.search(head)


def _without_own_code(content: Content, outputs: Outputs) -> Content:
    """`content` itself, if none of it depends on the processor that it was made on."""
    platform = outputs.recording.machine.platform
    processor = platform.triple.partition("-")[0]
    target = [outputs.own_triple.encode()]
    if processor in _SIGNS:
        target.append(_SIGNS[processor].data_layout + rb"[\w:-]*")

    head = bytes(content.between(0, _HEAD))
    own = programs.platform_processor(platform) or b"none"
    header = rb"(?s:\x7fELF%s.{12}%s)" % (re.escape(own[:2]), re.escape(own[2:]))
    if head.startswith(b"\x7fELF"):
        return _CODE if re.match(header, head) else content
    if content.is_binary:
        # An archive, bitcode or bytecode.
        return _CODE if _has_any(content, [header, *target]) else content
    if _is_own_assembly(head, processor, outputs):
        return _CODE
    if not _has_any(content, target):
        return content
    if b"\ntarget triple = " in head and not _is_mlir_tool(outputs):
        return _CODE  # LLVM has optimized it for that target.
    content = content.replacing(re.compile(b"|".join(target)), lambda _: b"<target>")
    return content.replacing(_DERIVED, lambda _: b"")


def _is_mlir_tool(outputs: Outputs) -> bool:
    platform, tool = outputs.recording.machine.platform, Path(outputs.invocation.tool)
    return tool.is_file() and programs.examine(platform, tool).contains_mlir


class _Step(NamedTuple):
    """The names of the files that a command took and made. A pipe has a number."""

    inputs: set[str | int]
    outputs: set[str | int]


class _Flow:
    """Which files of a run went into code that it ran, going by their names."""

    def __init__(self, recording: Recording) -> None:
        invocations, events = recording.invocations, recording.all_events
        self._folders = (f"{recording.state}/", f"{os.path.realpath(recording.state)}/")
        #: A CTest test works in the build folder, among files that are not its own.
        self._written = {os.path.normpath(path) for path in recording.written}
        #: The words that the platform's compiler and binutils got, by process.
        self.commands: dict[int, list[str]] = defaultdict(list)
        for kind, process, word in events:
            if kind == watch.TOOLCHAIN:
                self.commands[process].append(word)
        self._processes = [*self.commands, *(each.process for each in invocations)]

        loaded = (event.path for event in events if event.kind == watch.LIBRARY)
        self._run = self._names([*loaded, *(each.tool for each in invocations)])
        for invocation in invocations:
            if _JIT.fullmatch(invocation.name):
                self._run |= self.of_invocation(invocation).inputs
        steps = [
            *map(self.of_invocation, invocations),
            *map(self.of_command, self.commands),
        ]
        while needed := list(filter(self.was_run, steps)):
            self._run.update(*(step.inputs for step in needed))
            steps = [step for step in steps if step not in needed]

    def _names(self, paths: Iterable[str]) -> set[str | int]:
        """Those of the test's own files."""
        return {
            os.path.basename(path)
            for path in paths
            if not os.path.isabs(path)
            or path.startswith(self._folders)
            or os.path.normpath(path) in self._written
        }

    def _pipe_to(self, process: int) -> int:
        """A shell starts a pipeline's commands in order. A pipe's is its writer's."""
        return max((each for each in self._processes if each < process), default=0)

    def of_invocation(self, invocation: Invocation) -> _Step:
        arguments = [each for each in invocation.arguments if each.value]
        named = [path for each in arguments for path in str(each.value).split(",")]
        outputs = self._names([*invocation.changed, *invocation.relayed])
        inputs = self._names(path for path in named if "." in path) - outputs
        if all(each.name or each.value == "-" for each in arguments):
            inputs.add(self._pipe_to(invocation.process))
        return _Step(inputs, outputs | {invocation.process})

    def of_command(self, process: int) -> _Step:
        tool, *words = self.commands[process]
        files = [word for word in words if "." in word and not word.startswith("-")]
        libraries = [word[2:] for word in words if word.startswith("-l")]
        inputs = self._names(files)
        inputs |= {f"lib{name}.{kind}" for name in libraries for kind in ("a", "so")}
        if "-" in words:
            inputs.add(self._pipe_to(process))
        if "-o" in words[:-1]:
            outputs = [words[words.index("-o") + 1]]
        elif not _CODE_MAKER.fullmatch(tool):
            outputs = files  # As for `ar` and `objcopy`.
        elif "-c" in words:
            outputs = [f"{Path(file).stem}.o" for file in files]
        else:
            outputs = ["a.out"]
        return _Step(inputs, self._names(outputs) | {process})

    def compilations(self) -> Iterator[tuple[str, _Step]]:
        """Each command that made code, with the name of its compiler or linker."""
        for process, words in self.commands.items():
            is_query = any(map(_QUERY.fullmatch, words)) or words[1:] in ([], ["-v"])
            if _CODE_MAKER.fullmatch(words[0]) and not is_query:
                yield os.path.basename(words[0]), self.of_command(process)

    def was_run(self, step: _Step) -> bool:
        return bool(step.outputs & self._run)


class OwnCode:
    """For one judgement. Give it the streams in the test's order."""

    def __init__(self, target: Recording, reference: Recording) -> None:
        self._target = target
        # One processor's code can be compared with itself, as with and without repairs.
        self._is_comparable = target.machine.platform == reference.machine.platform

    @functools.cached_property
    def _flow(self) -> _Flow:
        return _Flow(self._target)

    @functools.cached_property
    def _made(self) -> list[tuple[str, _Step]]:
        """The commands that are known by now to have made such code."""
        return list(self._flow.compilations())

    def set_aside(
        self,
        stream: str,
        sides: tuple[Outputs, Outputs],
        on_target: Content | None,
        on_reference: Sequence[Content],
    ) -> tuple[Content | None, Sequence[Content]]:
        """What is left to compare of one stream. `sides` has the target first."""
        if self._is_comparable or stream == STATUS or on_target in on_reference:
            return on_target, on_reference
        target, reference = sides
        rest = on_target and _without_own_code(on_target, target)
        others = [_without_own_code(each, reference) for each in on_reference]
        step = self._flow.of_invocation(target.invocation)
        takes_code = any(step.inputs & made.outputs for _, made in self._made)
        is_derived = takes_code and _CODE_TOOL.fullmatch(target.invocation.name)
        # In a pipeline, another command may have been writing it on one side only.
        is_on_one_side = (rest, others[:1]) in ((None, [_CODE]), (_CODE, []))
        if is_derived or is_on_one_side:
            rest, others = _CODE, [_CODE]
        elif rest is on_target or not others or others[0] is on_reference[0]:
            return on_target, on_reference
        # Text that only names its target is compared in all the rest.
        if rest is _CODE:
            self._made.append((target.command, step))
        return rest, others

    def doubts(self) -> Iterator[str]:
        """One for each command that made code which the test did not go on to run."""
        doubt = "code for each side's own processor was not run, and cannot be compared"
        for command, step in self._made:
            if not self._flow.was_run(step):
                yield f"{doubt}: {command}"
