"""Starts a platform's tool, and says whose code a frame is in."""

from __future__ import annotations

import contextlib
import functools
import itertools
import json
import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gdb

from ...platform import elf

#: What `debugger.py` wants done. Answers go into the same folder.
FOLDER = Path(os.environ["MLIR_ENDIAN_GDB"])
JOB = json.loads((FOLDER / "job").read_text())

_FATAL = "SIGABRT SIGBUS SIGFPE SIGILL SIGSEGV SIGSYS"
_DEEPEST = 200

#: MLIR's passes and dialects are left out: they may be what the user works on.
LIBRARY_FILE = re.compile(
    r"/include/(mlir|llvm|c\+\+)(-\w+)?/|^/usr/(lib/gcc|([\w-]+/)?include)/"
    r"|/llvm/lib/|/mlir/lib/(IR|AsmParser|Bytecode|Pass|Support|Tools)/"
)
_LIBRARY_FUNCTION = re.compile(
    r"^(llvm::|std::|__gnu|mlir::endian::|mlir::(detail::)?"
    r"(Asm|Dense|Sparse|ElementsAttr|OpToOpPass|Parser|PassManager|MlirOptMain)"
    r"|TensorLiteralParser|DenseArrayElementParser|Builtin\w+Interface)"
)


def do(*commands: str) -> str:
    return "".join(gdb.execute(each, to_string=True) or "" for each in commands)


def is_running() -> bool:
    return bool(gdb.selected_inferior().pid)


def load_address(image: str) -> int | None:
    """What to add to the addresses in a file, once a process of this machine has it."""
    maps = Path(f"/proc/{gdb.selected_inferior().pid}/maps").read_text()
    mapped = re.search(rf"(?m)^(\w+)-.* {re.escape(os.path.realpath(image))}$", maps)
    return int(mapped[1], 16) * elf.is_relocatable(Path(image)) if mapped else None


def _enter_through_loader() -> None:
    """gdb takes a loader that is run by its name for the program."""
    program = os.path.realpath(JOB["program"])
    do("set stop-on-solib-events 1")
    while is_running():
        if (address := load_address(program)) is not None:
            do(f"add-symbol-file {shlex.quote(program)} -o {address}")
            break
        do("continue")
    do("set stop-on-solib-events 0")


def start(redirections: str = "") -> None:
    """Leaves the tool stopped before any code of its own has run."""
    do("set breakpoint pending on", "set confirm off")
    # A newer C library's threads are seen well enough without its libthread_db.
    do("set auto-load libthread-db off")
    argv = JOB["argv"]
    if JOB["socket"]:
        do(f"set sysroot {FOLDER / 'root'}")
        do(f"file {shlex.quote(JOB['program'])}", f"target remote {JOB['socket']}")
        return
    if has_loader := argv[0] != JOB["program"]:
        argv = ["/usr/bin/env", *argv]
        with contextlib.suppress(gdb.error):
            do(f"remove-symbol-file {shlex.quote(os.path.realpath(JOB['program']))}")
    if has_loader or not gdb.objfiles():
        do(f"file {shlex.quote(argv[0])}")
    do(f"starti {shlex.join(argv[1:])} {JOB['redirections']} {redirections}")
    if has_loader:
        _enter_through_loader()


def stop_in_main() -> None:
    start()
    try:
        gdb.parse_and_eval("main")
        do("tbreak -qualified main")
    except gdb.error:
        do("tbreak __libc_start_main")
    gdb.execute("continue")


@functools.cache
def is_own_image(path: str) -> bool:
    """Whether a program or library is the user's: a distribution strips its own."""
    if not os.path.isfile(path) or re.search(JOB["ours"], os.path.realpath(path)):
        return False
    is_plugin = os.path.realpath(path) in JOB["plugins"]
    return is_plugin or elf.has_section(Path(path), ".symtab")


def _short_name(function: str) -> str:
    """Without its result, template arguments and parameters."""
    name, count = function.replace("(anonymous namespace)::", ""), 1
    while count:
        name, count = re.subn(r"<[^<>]*>", "", name)
    name = name.partition("(")[0].rpartition(" ")[2]
    return name + "()" * name.endswith("operator")


def describe(frame: Any) -> dict[str, Any]:
    """The fields of a `debugger.Frame`."""
    image = gdb.solib_name(frame.pc()) or JOB["program"]
    place, name = frame.find_sal(), _short_name(frame.name() or "")
    file = os.path.normpath(place.symtab.fullname()) if place.symtab else None
    is_library = LIBRARY_FILE.search(file or "") or _LIBRARY_FUNCTION.search(name)
    return {
        "function": name or None,
        "file": file,
        "line": place.line or None,
        "library": os.path.basename(image),
        "is_own": is_own_image(image) and not is_library,
    }


def stack() -> Iterator[Any]:
    """The frames, innermost first, for as far as gdb can follow them."""
    with contextlib.suppress(gdb.error):
        frame: Any = gdb.newest_frame()
        while frame:
            yield frame
            frame = frame.older()


def answer(record: object) -> None:
    """Each is written at once, so that it counts even if gdb runs out of time."""
    with (FOLDER / "answers").open("a") as file:
        print(json.dumps(record), file=file)


def backtrace() -> None:
    start()
    do("handle all nostop noprint", f"handle {_FATAL} stop", "continue")
    for frame in itertools.islice(stack(), _DEEPEST):
        answer(describe(frame))
