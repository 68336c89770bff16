"""Rewrites a program's calls to C, to follow rules that x86-64 lets it ignore."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterator, Sequence

from . import program
from .program import Builder, Function

_NARROW = ("i1", "i8", "i16", "i32")
_FLOATS = ("f32", "f64", "f128")
_POINTER = "!llvm.ptr"

SIGNED = "with narrow integers extended to 64 bits (llvm.signext)"
UNSIGNED = "with narrow integers extended to 64 bits (llvm.zeroext)"
IN_MEMORY = "with structs and complex numbers passed in memory"
PAIRED = "with each pair of floats passed in memory, as one complex number"


@dataclasses.dataclass(frozen=True)
class Change:
    functions: Sequence[Function]
    rule: str


def _is_aggregate(type: str) -> bool:
    return program.members(type) is not None or type in ("i128", "vector<2xf32>")


def _groups(function: Function, rule: str) -> Iterator[tuple[list[int], bool]]:
    """The parameters that make each argument, and whether that is in memory."""
    types, index = function.parameters, 0
    while index < len(types):
        type = types[index]
        is_pair = (
            rule == PAIRED and type in _FLOATS and type in types[index + 1 : index + 2]
        )
        is_whole = rule in (IN_MEMORY, PAIRED) and _is_aggregate(type)
        group = [index, index + 1] if is_pair else [index]
        yield group, is_pair or is_whole
        index += len(group)


def _applies(function: Function, rule: str, text: str) -> bool:
    if not function.is_external:
        # C may call it back.
        is_taken = f"global_name = @{function.name}}}" in text
        return is_taken and rule == SIGNED and function.result in _NARROW
    if "..." in function.parameters or f"callee = @{function.name}" not in text:
        return False
    if rule == PAIRED:
        return any(len(group) > 1 for group, _ in _groups(function, rule))
    if rule == IN_MEMORY:
        return any(map(_is_aggregate, [*function.parameters, function.result]))
    return any(type in _NARROW for type in function.parameters)


def changes(lines: Sequence[str]) -> list[Change]:
    """Each rule for one function at a time, and then for all at once."""
    text, functions = "\n".join(lines), list(program.functions(lines))
    single, joint = [], []
    for rule in (IN_MEMORY, SIGNED, UNSIGNED, PAIRED):
        fitting = [each for each in functions if _applies(each, rule, text)]
        single += [Change([each], rule) for each in fitting]
        if len(fitting) > 1:
            joint.append(Change(fitting, rule))
    return single[:12] + joint


def _adapter(function: Function, rule: str) -> str:
    """Declares the function anew, and defines one that the program calls instead."""
    new, types, result = Builder(), function.parameters, function.result
    one = new.value("llvm.mlir.constant(1 : i64) : i64")

    def slot(type: str) -> str:
        return new.value(f"llvm.alloca {one} x {type} : (i64) -> {_POINTER}")

    is_indirect = rule in (IN_MEMORY, PAIRED) and _is_aggregate(result)
    passed = [(slot(result), _POINTER)] if is_indirect else []
    for group, is_in_memory in _groups(function, rule):
        type = types[group[0]]
        if not is_in_memory:
            passed.append((f"%p{group[0]}", type))
            continue
        passed.append((start := slot(f"!llvm.array<2 x {type}>"), _POINTER))
        for offset, index in enumerate(group):
            signature = f"({_POINTER}) -> {_POINTER}, {type}"
            at = new.value(f"llvm.getelementptr {start}[{offset}] : {signature}")
            new.lines.append(f"llvm.store %p{index}, {at} : {type}, {_POINTER}")

    returned = "()" if is_indirect or result == "void" else result
    values = ", ".join(value for value, _ in passed)
    given = ", ".join(type for _, type in passed)
    call = f'llvm.call @"{function.name}"({values}) : ({given}) -> {returned}'
    if returned == "()":
        new.lines.append(call)
        call = f"llvm.load {passed[0][0]} : {_POINTER} -> {result}"
    ending = "" if result == "void" else f" {new.value(call)} : {result}"

    mark = " {llvm.zeroext}" if rule == UNSIGNED else " {llvm.signext}"
    declared = ", ".join(t + mark if t in _NARROW else t for _, t in passed)
    own = ", ".join(f"%p{index}: {type}" for index, type in enumerate(types))
    own_result = "()" if result == "void" else result
    return "\n".join(
        [
            f'llvm.func @"{function.name}"({declared}) -> {returned}',
            f'llvm.func @"endian.{function.name}"({own}) -> {own_result} {{',
            *new.lines,
            f"llvm.return{ending}\n}}",
        ]
    )


def apply(lines: Sequence[str], change: Change) -> str:
    changed = list(lines)
    for function in change.functions:
        at, name = function.index, function.name
        if not function.is_external:
            changed[at] = changed[at].replace(
                "<{", "<{res_attrs = [{llvm.signext}], ", 1
            )
            continue
        callee = re.compile(rf"(?<=callee = @){re.escape(name)}(?=[,}}])")
        changed = [callee.sub(f"endian.{name}", line) for line in changed]
        changed[at : at + 2] = [_adapter(function, change.rule), ""]
    return "\n".join(changed)
