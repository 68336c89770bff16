"""Finds code that sees one value's bytes at two widths, by a cast or in memory."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterator

from . import findings
from .findings import Finding
from .syntax import Source, Type

_CASTS = {
    "vector.bitcast": findings.BITCAST,
    "llvm.bitcast": findings.BITCAST,
    "spirv.Bitcast": findings.BITCAST,
    "tf.Bitcast": findings.TF_BITCAST,
    "tfl.bitcast": findings.RAW_CAST,
    "stablehlo.bitcast_convert": findings.RAW_CAST,
    "mhlo.bitcast_convert": findings.RAW_CAST,
}
_CAST = re.compile(rf'(?<![\w."@])"?({"|".join(map(re.escape, _CASTS))})(?="?\s*[%(])')
_OPERAND_TYPE = re.compile(r"[^:{}]*(?:\{[^{}]*\}[^:{}]*)*:\s*\(?\s*")
_RESULT_TYPE = re.compile(r"(?:\bto\b|->)\s*\(?\s*")

_VALUE = r"%[\w$.#-]+"
_SYMBOL = r'@(?:[\w$.-]+|"[^"]*")'
#: An operation runs up to the next line that starts one, or closes a region.
_OPERATION = re.compile(
    rf"(?:({_VALUE})\s*=\s*)?(?<![\w.!#@%])\"?((?:llvm|memref|vector|func)\.[\w.]+)\"?"
    r"((?:[^\n]|\n(?![ \t]*(?:%[^\n=:]*=|[}^]|\"?\w+\.\w|return\b))){0,2000})"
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


def _casts(source: Source) -> Iterator[Finding]:
    code = source.code
    for cast in _CAST.finditer(code):
        name, kind, limit = cast[1], _CASTS[cast[1]], cast.end() + 1000
        operand = _OPERAND_TYPE.match(code, cast.end(), limit)
        result = operand and _RESULT_TYPE.search(code, operand.end(), limit)
        # endian-legalize-bitcast marks the casts whose lane order it has mended.
        if operand and "endian.guarded" in operand[0]:
            continue
        old = source.type_at(operand.end()) if operand else None
        new = source.type_at(result.end()) if result else None
        if old and new and old.bits and new.bits:
            if old.bits == new.bits:
                continue
            types = f"from {old.component} to {new.component} puts"
        elif kind.needs_execution:
            continue  # A pointer. Code that runs is never cleared anyway.
        else:
            types = "between types of unknown widths may put"
        message = f"{name} {types} lanes in the target's memory order"
        yield Finding(kind, cast.start(), message)


@dataclasses.dataclass
class _Memory:
    """One allocation, or whatever a pointer of unknown origin points to."""

    #: The types written there, by width. At most two, since any read differs from one.
    written: dict[int, str] = dataclasses.field(default_factory=dict)
    reads: list[tuple[int, Type]] = dataclasses.field(default_factory=list)

    def write(self, type: Type | None) -> None:
        if type and type.width and len(self.written) < 2:
            self.written.setdefault(type.width, type.component)


class _PointerTracker:
    """Follows pointers within a function, and globals across the file."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.memories: list[_Memory] = []
        self.globals: dict[str, _Memory] = {}
        self.locals: dict[str, _Memory] = {}

    def _memory(self, name: str) -> _Memory:
        named = self.globals if name[0] == "@" else self.locals
        if name not in named:
            named[name] = _Memory()
            self.memories.append(named[name])
        return named[name]

    def _type_after(self, op: re.Match[str], *patterns: str) -> Type | None:
        """The type after the last match of the first pattern that has one."""
        for pattern in patterns:
            if marks := list(re.finditer(pattern, op[3])):
                return self.source.type_at(op.start(3) + marks[-1].end())
        return None

    def _define_global(self, op: re.Match[str], symbol: str) -> None:
        if self._memory(symbol).written:
            # Another part of a split file has used this name.
            del self.globals[symbol]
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
            self.locals = {}
        elif name in ("llvm.mlir.global", "memref.global") and symbol:
            self._define_global(op, symbol[0])
        elif name in ("llvm.mlir.addressof", "memref.get_global") and symbol:
            self.locals[result or ""] = self._memory(symbol[0])
        elif name in _DERIVED_POINTERS and result and values:
            # The fields of a struct differ in width without overlapping.
            if "struct" in op[3] or re.search(r",\s*![\w$]+\s*\Z", op[3]):
                self.locals.pop(result, None)
            else:
                self.locals[result] = self._memory(values[0])
        elif name in ("llvm.intr.memcpy", "llvm.intr.memmove") and len(values) > 1:
            for width, component in list(self._memory(values[1]).written.items()):
                self._memory(values[0]).write(Type(component, 8 * width))
        elif name in ("llvm.store", "memref.store", "vector.store") and len(values) > 1:
            type = self._type_after(op, r":\s*\(?\s*")
            self._memory(values[1]).write(type)
        elif name in ("llvm.load", "memref.load", "vector.load") and values:
            type = self._type_after(op, r"->\s*", r":\s*")
            if type and type.width:
                self._memory(values[0]).reads.append((op.start(2), type))
        elif result:
            self.locals.pop(result, None)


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


def scan(source: Source, as_if_run: bool) -> Iterator[Finding]:
    """Without `as_if_run`, may leave out what shows only when the code runs."""
    wanted = (n for n, kind in _CASTS.items() if as_if_run or not kind.needs_execution)
    if any(name in source.text for name in wanted):
        yield from _casts(source)
    if as_if_run:
        yield from _punning(source)
