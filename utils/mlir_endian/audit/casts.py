"""Finds code that sees one value's bytes at two widths, by a cast or in memory."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterator

from . import findings
from .findings import Finding
from .syntax import Source, Type

_CAST = re.compile(
    r'(?<![\w."@])(?:(?:vector|llvm)\.bitcast(?=\s+%)'
    r'|"(?:vector\.bitcast|llvm\.bitcast|tf\.Bitcast)"(?=\s*\())'
)
_OPERAND_TYPE = re.compile(r"[^:{}]*(?:\{[^{}]*\}[^:{}]*)*:\s*\(?\s*")
_RESULT_TYPE = re.compile(r"(?:\bto\b|->)\s*\(?\s*")

_VALUE = r"%[\w$.#-]+"
_SYMBOL = r'@(?:[\w$.-]+|"[^"]*")'
#: An operation runs up to the next line that starts one, or closes a region.
_OPERATION = re.compile(
    rf"(?:({_VALUE})\s*=\s*)?(?<![\w.!#@%])\"?((?:llvm|memref|vector|func)\.[\w.]+)\"?"
    r"((?:[^\n]|\n(?!\s*(?:%[^\n=:]*=|[}^]|\"?\w+\.\w|return\b))){0,2000})"
)
_DERIVED_POINTERS = (
    "llvm.getelementptr",
    "llvm.bitcast",
    "llvm.addrspacecast",
    "memref.view",
    "memref.subview",
    "memref.cast",
    "memref.reinterpret_cast",
)


def is_candidate(text: str, as_if_run: bool) -> bool:
    """A quick test that spares most files the real one."""
    words = (".bitcast", "llvm.load", "memref.view") if as_if_run else ()
    return any(word in text for word in ("tf.Bitcast", *words))


def _casts(source: Source) -> Iterator[Finding]:
    code = source.code
    for cast in _CAST.finditer(code):
        limit = cast.end() + 1000
        operand = _OPERAND_TYPE.match(code, cast.end(), limit)
        result = operand and _RESULT_TYPE.search(code, operand.end(), limit)
        # endian-legalize-bitcast marks the casts whose lane order it has mended.
        if not operand or not result or "endian.guarded" in operand[0]:
            continue
        old, new = source.type_at(operand.end()), source.type_at(result.end())
        if not (old and new and old.bits and new.bits) or old.bits == new.bits:
            continue
        name = cast[0].strip('"')
        yield Finding(
            findings.TF_BITCAST if name == "tf.Bitcast" else findings.BITCAST,
            cast.start(),
            f"{name} from {old.component} to {new.component} puts lanes in the "
            "target's memory order",
        )


@dataclasses.dataclass
class _Memory:
    """One allocation, or whatever a pointer of unknown origin points to."""

    #: The types that were written there, by width.
    written: dict[int, str] = dataclasses.field(default_factory=dict)
    reads: list[tuple[int, Type]] = dataclasses.field(default_factory=list)

    def write(self, type: Type | None) -> None:
        if type and type.width:
            self.written.setdefault(type.width, type.component)


class _PointerTracker:
    """Follows pointers within a function, and globals across the file."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.memories: list[_Memory] = []
        self.named: dict[str, _Memory] = {}

    def _memory(self, name: str) -> _Memory:
        if name not in self.named:
            self.named[name] = _Memory()
            self.memories.append(self.named[name])
        return self.named[name]

    def _type_after(self, op: re.Match[str], *patterns: str) -> Type | None:
        """The type after the last match of the first pattern that has one."""
        for pattern in patterns:
            if marks := list(re.finditer(pattern, op[3])):
                return self.source.type_at(op.start(3) + marks[-1].end())
        return None

    def _define_global(self, op: re.Match[str], symbol: str) -> None:
        if self._memory(symbol).written:
            # Another part of a split file has used this name.
            del self.named[symbol]
        if re.search(r'\(\s*"', op[3]):
            self._memory(symbol).write(Type("i8", 8))
        elif re.search(rf"{_SYMBOL}\s*\(\s*[^\s)]|=\s*dense", op[3]):
            type = self._type_after(op, r":\s*(?=memref|!llvm\.array)", r":\s*")
            self._memory(symbol).write(type)

    def visit(self, op: re.Match[str]) -> None:
        result, name = op[1], op[2]
        values = re.findall(_VALUE, op[3])
        symbol = re.search(_SYMBOL, op[3])
        if name in ("llvm.func", "func.func"):
            self.named = {k: v for k, v in self.named.items() if k[0] == "@"}
        elif name in ("llvm.mlir.global", "memref.global") and symbol:
            self._define_global(op, symbol[0])
        elif name in ("llvm.mlir.addressof", "memref.get_global") and symbol:
            self.named[result or ""] = self._memory(symbol[0])
        elif name in _DERIVED_POINTERS and result and values:
            # The fields of a struct differ in width without overlapping.
            if "struct" in op[3] or re.search(r",\s*![\w$]+\s*\Z", op[3]):
                self.named.pop(result, None)
            else:
                self.named[result] = self._memory(values[0])
        elif name in ("llvm.intr.memcpy", "llvm.intr.memmove") and len(values) > 1:
            self._memory(values[0]).written.update(self._memory(values[1]).written)
        elif name in ("llvm.store", "memref.store", "vector.store") and len(values) > 1:
            type = self._type_after(op, r":\s*\(?\s*")
            self._memory(values[1]).write(type)
        elif name in ("llvm.load", "memref.load", "vector.load") and values:
            type = self._type_after(op, r"->\s*", r":\s*")
            if type and type.width:
                self._memory(values[0]).reads.append((op.start(2), type))
        elif result:
            self.named.pop(result, None)


def _punning(source: Source) -> Iterator[Finding]:
    if "llvm.load" not in source.code and "memref.view" not in source.code:
        return
    tracker = _PointerTracker(source)
    for op in _OPERATION.finditer(source.code):
        tracker.visit(op)
    for memory in tracker.memories:
        for offset, type in memory.reads:
            if others := [t for w, t in memory.written.items() if w != type.width]:
                message = f"memory written as {others[0]} is read as {type.component}"
                yield Finding(findings.PUNNING, offset, message)


def scan(source: Source) -> Iterator[Finding]:
    yield from _casts(source)
    yield from _punning(source)
