"""Finds where the user's code takes or makes raw bytes, and what follows from each.

The first run notes each such place. Each further run hands one of them other bytes.
"""

from __future__ import annotations

import contextlib
import dataclasses
import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gdb

from . import session
from .session import JOB, do

_MOST_EXPERIMENTS = 8
#: The bytes of a variable that is there to be overwritten with altered copies.
_ROOM = 120_000


@dataclasses.dataclass(frozen=True)
class _Function:
    name: str
    action: str
    #: Where the bytes are, by x86-64's calling convention: in the "result", an
    #: "argument", the "words" of an APInt, or a "blob" that is an argument.
    way: str | None = None


_NAMED_BLOB = "mlir::ShapedType, llvm::StringRef, mlir::AsmResourceBlob"
_FUNCTIONS = (
    _Function("mlir::DenseElementsAttr::getRawData", "takes", "result"),
    _Function("mlir::DenseArrayAttr::getRawData", "takes", "result"),
    _Function("mlir::AsmResourceBlob::getData", "takes", "result"),
    _Function("mlir::AsmResourceBlob::getMutableData", "takes", "result"),
    _Function("mlir::DenseResourceElementsAttr::getData", "takes", "result"),
    _Function("tryGetAsArrayRef", "takes"),
    _Function("llvm::APInt::getRawData", "takes", "words"),
    _Function("llvm::StoreIntToMemory", "takes"),
    _Function("mlir::DenseElementsAttr::getFromRawBuffer", "makes", "argument"),
    _Function("mlir::DenseArrayAttr::get", "makes", "argument"),
    _Function(f"mlir::DenseResourceElementsAttr::get({_NAMED_BLOB})", "makes", "blob"),
    _Function("llvm::LoadIntFromMemory", "makes"),
    _Function("mlir::DenseElementsAttr::isValidIntOrFloat", "checks"),
    _Function("llvm::sys::getProcessTriple", "asks"),
    _Function("llvm::sys::getDefaultTargetTriple", "asks"),
    _Function("llvm::sys::getHostCPUName", "asks"),
)
#: These only pass the bytes on, so it is their caller that counts.
_GO_BETWEEN = re.compile(r"mlir::AsmResourceBlob::get|DenseResourceElementsAttrBase::")


class _Watch:
    def __init__(self) -> None:
        self._functions = {
            gdb.Breakpoint(function=each.name, qualified="::" in each.name).number: each
            for each in _FUNCTIONS
        }
        self._checked_at = 0

    def _caller(self, function: _Function) -> dict[str, Any] | None:
        for frame in itertools.islice(session.stack(), 1, None):
            fields = session.describe(frame)
            if _GO_BETWEEN.search(fields["function"] or ""):
                continue
            # Without debug information, an inlined getValues shows only by its check.
            is_typed = not fields["file"] and 0 < frame.pc() - self._checked_at < 256
            self._checked_at = frame.pc() if function.action == "checks" else 0
            if is_typed or function.action == "checks":
                break
            if fields["is_own"] and not fields["function"]:
                image = gdb.solib_name(frame.pc()) or JOB["program"]
                offset = frame.pc() - (session.load_address(image) or 0)
                fields["function"] = f"offset {offset:#x}"
            return fields
        return None

    def run(self, number: int) -> Iterator[tuple[_Function, dict[str, Any]]]:
        """Stops at each use of raw bytes, and gives the place in the user's code."""
        in_stub: list[_Function] = []
        for hit in session.run(str(number), lambda: None):
            functions = [self._functions[each.number] for each in hit]
            # A call from a library stops in that library's stub, and then once more.
            if "@plt" in do("info symbol $pc"):
                new = in_stub = functions
            else:
                new, in_stub = [each for each in functions if each not in in_stub], []
            for function in new:
                frame = self._caller(function)
                if frame and frame["is_own"]:
                    yield function, frame


def _can_alter(function: _Function) -> bool:
    frame = gdb.newest_frame()
    is_call = frame.type() != gdb.INLINE_FRAME
    return bool(function.way) and is_call and "x86-64" in frame.architecture().name()


def _number(expression: str) -> int:
    return int(gdb.parse_and_eval(f"(unsigned long)({expression})"))


def _finish() -> None:
    caller: Any = gdb.newest_frame().older()
    address = caller.pc()
    while gdb.newest_frame().pc() != address:
        do("finish")


def _altered(address: str, size: int) -> bytes:
    if size > _ROOM - 256:
        raise ValueError("too many bytes")
    data = gdb.selected_inferior().read_memory(_number(address), size)
    return bytes(byte ^ 1 for byte in bytes(data))


class _Alterer:
    """Alters copies, so that other users of the same bytes see no change."""

    def __init__(self) -> None:
        self._used = 0

    def _point_at_copy(self, register: str, size: int) -> None:
        inferior, data = gdb.selected_inferior(), _altered(register, size)
        process = Path(f"/proc/{inferior.pid}")
        variables = int((process / "stat").read_text().rpartition(")")[2].split()[47])
        room = variables + (process / "environ").read_bytes().index(b"ENDIAN_ROOM=")
        # An old copy is overwritten only when the room is used up.
        at = self._used if self._used + size <= _ROOM - 256 else 0
        self._used = at + size + -size % 64
        copy = (room + 128) // 64 * 64 + at
        inferior.write_memory(copy, data)
        do(f"set {register} = {copy}")

    def alter(self, function: _Function) -> None:
        if function.way == "argument":
            self._point_at_copy("$rdx", _number("$rcx"))
        elif function.way == "blob":
            # Its deleter would free a copy.
            data, size = "((long *)$r8)[0]", _number("((long *)$r8)[1]")
            gdb.selected_inferior().write_memory(_number(data), _altered(data, size))
        elif function.way == "words":
            bits = _number("((unsigned *)$rdi)[2]")
            _finish()
            self._point_at_copy("$rax", (bits + 63) // 64 * 8)
        else:
            _finish()
            self._point_at_copy("$rax", _number("$rdx"))


def _survey(watch: _Watch) -> list[dict[str, Any]]:
    """The places that the pass reaches, less those whose bytes cannot be altered."""
    passes, places, alterable = session.PassLog("0"), [], []
    for function, frame in watch.run(0):
        place = {"frame": frame, "action": function.action, "through": function.name}
        if passes.is_in_pass() and place not in places:
            places.append(place)
            session.answer(place)
            if _can_alter(function):
                alterable.append(place)
    return alterable if len(places) > 1 else []


def main() -> None:
    do("set auto-solib-add off", "set breakpoint pending on")
    do(f"set environment ENDIAN_ROOM={'x' * _ROOM}", "set language c++")
    watch = _Watch()
    places = _survey(watch)
    if not JOB["alters"]:
        return
    for number, place in enumerate(places[:_MOST_EXPERIMENTS], 1):
        alterer, is_altered = _Alterer(), False
        for function, frame in watch.run(number):
            is_here = (frame, function.name) == (place["frame"], place["through"])
            if is_here and _can_alter(function):
                with contextlib.suppress(gdb.error, ValueError):
                    alterer.alter(function)
                    is_altered = True
        if is_altered:
            session.answer({**place, "altered": f"output-{number}"})
