"""Finds where the user's code takes or makes raw bytes, and what follows from each.

The first run notes each such place. Each further run hands one of them other bytes.
"""

from __future__ import annotations

import contextlib
import dataclasses
import itertools
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gdb

from . import session
from .session import FOLDER, JOB, do

_MOST_EXPERIMENTS = 8
_MOST_CASTS = 60
#: The bytes of a variable that is there to be overwritten with altered copies.
_ROOM = 120_000


@dataclasses.dataclass(frozen=True)
class _Function:
    name: str
    action: str
    #: Where the bytes are, by x86-64's calling convention: in the "result", an
    #: "argument", the "words" of an APInt, or a "blob" that is an argument.
    way: str | None = None
    #: Where a cast is.
    file: str = ""
    line: int = 0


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
)
#: These only pass the bytes on, so it is their caller that counts.
_GO_BETWEEN = re.compile(r"mlir::AsmResourceBlob::get|DenseResourceElementsAttrBase::")
_CAST = re.compile(
    r"\b(reinterpret_cast|memcpy|memmove|memcmp|bit_cast|fwrite|fread)\b"
    r"|(\((?:const |unsigned )*(?:u?int\d+_t|char|short|int|long|float|double)"
    r"(?: const)? ?\*\) ?[&\w(])"
)


def _cast_lines(files: set[str]) -> Iterator[tuple[str, int, str]]:
    """Those of the files that name the pass come first."""
    texts = {}
    for file in files:
        if not session.LIBRARY_FILE.search(file):
            with contextlib.suppress(OSError):
                texts[file] = Path(file).read_text(errors="replace")
    for file in sorted(texts, key=lambda f: (JOB["hint"] not in texts[f], f)):
        for number, line in enumerate(texts[file].split("\n"), 1):
            if match := _CAST.search(line.partition("//")[0]):
                yield file, number, match[1] or "a cast of a pointer"


def _cast_frame(cast: _Function) -> dict[str, Any] | None:
    """gdb stops at the next line that has code, which an optimizer may have moved."""
    for frame in itertools.islice(session.stack(), 16):
        symbol = frame.function()
        if symbol and symbol.symtab.fullname() == cast.file:
            place = {"file": cast.file, "line": cast.line, "is_own": True}
            return session.describe(frame) | place if symbol.line <= cast.line else None
    return None


class _Watch:
    def __init__(self) -> None:
        self._breakpoints = {
            gdb.Breakpoint(function=each.name, qualified="::" in each.name).number: each
            for each in _FUNCTIONS
        }
        self._casts: list[Any] = []
        self._files: set[str] = set()
        self._loaded: set[str] = set()
        self._event: Any = None
        self._checked_at = 0
        gdb.events.stop.connect(lambda event: setattr(self, "_event", event))

    def _load_own_libraries(self) -> None:
        """Reading the symbols of MLIR and LLVM would take most of the time."""
        listed = re.findall(r"(?m) No +(\S.*)$", do("info sharedlibrary"))
        for path in filter(session.is_own_image, set(listed) - self._loaded):
            self._loaded.add(path)
            do(f"sharedlibrary {re.sub(r'[^A-Za-z0-9/]', '.', path)}$")

    def _watch_casts(self) -> None:
        try:
            listed = re.split(r", |\n", do("info sources"))
        except gdb.error:
            return  # Nothing has debug information so far.
        files = {each for each in listed if each.startswith("/")} - self._files
        self._files |= files
        for file, line, name in _cast_lines(files):
            if len(self._casts) < _MOST_CASTS:
                self._casts.append(gdb.Breakpoint(f"{shlex.quote(file)}:{line}"))
                cast = _Function(name, "casts", None, file, line)
                self._breakpoints[self._casts[-1].number] = cast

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
        self._loaded.clear()
        for each in self._casts:
            each.enabled = False
        session.start(f">{shlex.quote(str(FOLDER / f'output-{number}'))} 2>&1")
        do("set stop-on-solib-events 1")
        stubs: list[_Function | None] = []
        self._event, known = None, -1
        while session.is_running():
            if hasattr(self._event, "stop_signal"):
                do("kill")
                return
            hit = getattr(self._event, "breakpoints", ())
            functions = [self._breakpoints.get(each.number) for each in hit]
            if not any(functions):
                self._load_own_libraries()
                if number == 0 and known != (known := len(self._loaded)):
                    self._watch_casts()
            # A call from a library stops in that library's stub, and then once more.
            is_stub = any(functions) and "@plt" in do("info symbol $pc")
            passed, stubs = [] if is_stub else stubs, functions * is_stub
            for function in filter(None, (f for f in functions if f not in passed)):
                frame = (
                    _cast_frame(function) if function.line else self._caller(function)
                )
                if frame and frame["is_own"]:
                    yield function, frame
            do("continue")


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
    header = re.compile(JOB["header"])
    #: The passes that are running. One may run others.
    running: list[str] = []
    read, places, alterable = 0, [], []
    for function, frame in watch.run(0):
        with (FOLDER / "output-0").open("rb") as output:
            output.seek(read)
            lines = output.read().split(b"\n")[:-1]
        read += sum(len(line) + 1 for line in lines)
        for line in lines:
            if match := header.match(line.decode(errors="replace")):
                name, is_start = (
                    match["flag"] or match["name"],
                    match["when"] == "Before",
                )
                running = [*running, name] if is_start else running[:-1]
        place = {"frame": frame, "action": function.action, "through": function.name}
        if place not in places and JOB["flag"] in (None, *running):
            places.append(place)
            session.answer(place)
            alterable += [place] * _can_alter(function)
    return alterable if len(places) > 1 else []


def main() -> None:
    do("set auto-solib-add off", "set breakpoint pending on")
    do("set breakpoint always-inserted on", "set print frame-arguments none")
    do(f"set environment ENDIAN_ROOM={'x' * _ROOM}", "set language c++")
    watch = _Watch()
    places = _survey(watch)
    for number, place in enumerate(places[: _MOST_EXPERIMENTS * JOB["alters"]], 1):
        alterer, is_altered = _Alterer(), False
        for function, frame in watch.run(number):
            is_here = (frame, function.name) == (place["frame"], place["through"])
            if is_here and _can_alter(function):
                with contextlib.suppress(gdb.error, ValueError):
                    alterer.alter(function)
                    is_altered = True
        if is_altered:
            session.answer({**place, "altered": f"output-{number}"})
