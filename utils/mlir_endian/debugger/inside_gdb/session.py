"""Starts a platform's tool, and says whose code a frame is in."""

from __future__ import annotations

import contextlib
import functools
import itertools
import json
import os
import re
import shlex
import subprocess
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import gdb

from ...platform import elf

#: What `debugger.session` wants done. Answers go into the same folder.
FOLDER = Path(os.environ["MLIR_ENDIAN_GDB"])
JOB = json.loads((FOLDER / "job").read_text())

_FATAL = "SIGABRT SIGBUS SIGFPE SIGILL SIGSEGV SIGSYS"
_DEEPEST = 200

#: MLIR's passes and dialects are left out: they may be what the user works on.
LIBRARY_FILE = re.compile(
    r"/include/(mlir|llvm|c\+\+)(-\w+)?/|^/usr/(lib/gcc|([\w-]+/)?include)/"
    r"|/llvm/lib/|/mlir/lib/(IR|AsmParser|Bytecode|Pass|Support|Tools)/"
    r"|/g(test|mock)[\w-]*\.(h|cc)$"
)
_LIBRARY_FUNCTION = re.compile(
    r"^(llvm::|std::|testing::|__gnu|mlir::endian::|mlir::(detail::)?"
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
    if not mapped:
        return None
    return int(mapped[1], 16) if elf.is_relocatable(Path(image)) else 0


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


def _line_buffering() -> dict[str, str]:
    """The variables by which stdbuf has a program write each line at once."""
    listed = subprocess.check_output(["env", "-i", "stdbuf", "-oL", "env"], text=True)
    return dict(line.split("=", 1) for line in listed.splitlines())


def start(output: Path | None = None) -> None:
    """Leaves the tool stopped before any code of its own has run."""
    do("set breakpoint pending on", "set confirm off")
    # A newer C library's threads are seen well enough without its libthread_db.
    do("set auto-load libthread-db off")
    argv = JOB["argv"]
    if JOB["socket"]:
        do(f"set sysroot {FOLDER / 'root'}")
        do(f"file {shlex.quote(JOB['program'])}", f"target remote {JOB['socket']}")
        return
    redirections, variables = JOB["redirections"], {"LD_PRELOAD": ""}
    if output:
        redirections += f" >{shlex.quote(str(output))} 2>&1"
        # So the size of the output shows how far the tool has come.
        variables = _line_buffering()
    variables["LD_PRELOAD"] = f"{JOB['preload']} {variables['LD_PRELOAD']}".strip()
    wrapper = ["/usr/bin/env", *map("=".join, variables.items())]
    if has_loader := argv[0] != JOB["program"]:
        argv = [*wrapper, *argv]
        with contextlib.suppress(gdb.error):
            do(f"remove-symbol-file {shlex.quote(os.path.realpath(JOB['program']))}")
    else:
        do(f"set exec-wrapper {shlex.join(wrapper)}")
    if has_loader or not gdb.objfiles():
        do(f"file {shlex.quote(argv[0])}")
    do(f"starti {shlex.join(argv[1:])} {redirections}")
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


def _load_own_libraries(loaded: set[str]) -> bool:
    """Whether any is new. The symbols of MLIR and LLVM would take most of the time."""
    listed = re.findall(r"(?m) No +(\S.*)$", do("info sharedlibrary"))
    new = set(filter(is_own_image, listed)) - loaded
    for path in new:
        do(f"sharedlibrary {re.sub(r'[^A-Za-z0-9/]', '.', path)}$")
    loaded |= new
    return bool(new)


def output_file(name: str) -> Path:
    return FOLDER / f"output-{name}"


def run(name: str, on_load: Callable[[], None]) -> Iterator[Sequence[Any]]:
    """Runs the tool until it ends or crashes, and gives the breakpoints at each stop.

    Calls `on_load` whenever there is more of the user's code.
    """
    do("set auto-solib-add off", "set breakpoint always-inserted on")
    do("set print frame-arguments none", "set may-call-functions off")
    start(output_file(name))
    do("handle all nostop noprint pass", f"handle {_FATAL} stop")
    do("set stop-on-solib-events 1")
    gdb.set_convenience_variable("_exitcode", None)
    loaded: set[str] = set()
    _load_own_libraries(loaded)
    on_load()
    events: list[Any] = []
    gdb.events.stop.connect(listener := events.append)
    while is_running():
        do("continue")
        event = events.pop() if events else None
        if hasattr(event, "stop_signal"):
            do("kill")
        elif hit := getattr(event, "breakpoints", None):
            yield hit
        elif is_running() and _load_own_libraries(loaded):
            on_load()
    gdb.events.stop.disconnect(listener)


def status() -> int | str:
    """That of the last run, or "signal"."""
    code = gdb.convenience_variable("_exitcode")
    return "signal" if code is None else int(code)


class PassLog:
    """Follows a run's dumps of IR, to know whether the pass that differs is running."""

    def __init__(self, name: str) -> None:
        self._file, self._read = output_file(name), 0
        #: One pass may run others.
        self._running: list[str] = []

    def is_in_pass(self) -> bool:
        if JOB["flag"] is None:
            return True
        with self._file.open("rb") as output:
            output.seek(self._read)
            lines = output.read().split(b"\n")[:-1]
        for line in lines:
            self._read += len(line) + 1
            if match := re.match(JOB["header"], line.decode(errors="replace")):
                if match["when"] == "Before":
                    self._running.append(match["flag"] or match["name"])
                else:
                    del self._running[-1:]
        return JOB["flag"] in self._running


@functools.cache
def _short_name(function: str) -> str:
    """Without its result, template arguments and parameters."""
    name, count = function.replace("(anonymous namespace)::", ""), 1
    while count:
        name, count = re.subn(r"<[^<>]*>", "", name)
    name = name.partition("(")[0].rpartition(" ")[2]
    return f"{name}()" if name.endswith("operator") else name


def describe(frame: Any) -> dict[str, Any]:
    """The fields of a `debugger.session.Frame`."""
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
            frame.pc()  # This fails for a caller that was not found.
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
