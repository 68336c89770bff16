"""Sees what processes load, read and write, through the library of tools/watch.

That library also has the recorder start whatever a process starts.
No list of calls is complete. An event may raise a doubt, but never settles one.
"""

from __future__ import annotations

import dataclasses
import enum
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from ..platform.platforms import Platform

#: A process reports this as it begins.
PROGRAM = "p"
LIBRARY = "l"
#: A program that was to be started, as a path or as a name to find on PATH.
STARTED = "x"
NOT_STARTED = "f"
WRITTEN = "w"
READ = "r"
#: A path that was only looked at.
PROBED = "s"
#: A folder that was made, or a file that was removed.
CHANGED = "c"
#: The process is one of lit's own commands.
BUILT_IN = "b"
#: The user has asked for this program to run on this machine.
ALLOWED = "a"
#: One word of a command that the platform's compiler or binutils were given.
TOOLCHAIN = "m"
#: The process read the time, and got that of `Request.clock`.
CLOCK = "k"

#: No event. It asks for the copies that tools/watch/Overlay.h describes.
OVERLAY = "o"

RUNNING = PROGRAM + LIBRARY + STARTED + NOT_STARTED + BUILT_IN
USING = READ + PROBED + CHANGED

VARIABLE = "MLIR_ENDIAN_WATCH"
LIBRARY_NAME = "EndianWatch.so"

_LINE = re.compile(r"^([a-z]) (\d+) (.*)", re.M)


class Use(enum.IntEnum):
    """What a call does to a path, as in tools/watch/Overlay.h."""

    READ = 0
    WRITE = 1
    NAME = 2


_AT_FDCWD, _PATH_MAX = -100, 4096


class Event(NamedTuple):
    kind: str
    process: int
    path: str


@dataclasses.dataclass(frozen=True)
class Watch:
    """The library for this machine's programs, and that for emulated ones."""

    host: Path | None
    guest: Path | None
    is_emulated: bool = False

    @classmethod
    def set_up(cls, here: Platform, platform: Platform, folder: Path) -> Watch:
        """Links the libraries into `folder`, as LD_PRELOAD cannot quote a path."""

        def link(role: str, build: Platform) -> Path | None:
            file = build.endian_prefix and build.endian_file("lib", LIBRARY_NAME)
            if not file or not file.is_file():
                return None
            (folder / f"{role}-{LIBRARY_NAME}").symlink_to(file.absolute())
            return folder / f"{role}-{LIBRARY_NAME}"

        host = None if here.emulator else link("host", here)
        guest = link("guest", platform) if platform.emulator else None
        return cls(host, guest, bool(platform.emulator))

    def variables(
        self, given: Mapping[str, str], root: Path, log: Path, kinds: str
    ) -> dict[str, str]:
        """What to add to the environment `given` for its processes to be watched.

        `root` is the folder of a machine, or a sandbox's copy of it.
        """
        if not self.host:
            return {}
        listed = re.findall(r"[^: ]+", given.get("LD_PRELOAD", ""))
        own = [path for path in listed if not path.endswith(LIBRARY_NAME)]
        added = {
            VARIABLE: f"{kinds} {self.host} {root} {log}",
            "LD_PRELOAD": ":".join([str(self.host), *own]),
        }
        changes = given.get("QEMU_SET_ENV", "")
        # Even a guest that has no library of its own must not be given the host's.
        if self.is_emulated and "LD_PRELOAD=" not in changes:
            guest = f"LD_PRELOAD={self.guest or ''}"
            added["QEMU_SET_ENV"] = f"{changes},{guest}".lstrip(",")
        return added

    def find_copy(self, log: Path, path: str, folder: int | None, use: Use) -> str:
        """What a process that logs to `log` gets for `path`, with the overlay."""
        if not self.host:
            return path
        # Few runs need this, and every command would pay for the import.
        import ctypes

        find = ctypes.cdll[str(self.host)].mlirEndianFindCopy
        find.restype = ctypes.c_char_p
        given, copy = os.fsencode(path), ctypes.create_string_buffer(_PATH_MAX)
        start = _AT_FDCWD if folder is None else folder
        return os.fsdecode(find(bytes(log), given, start, use, copy))


def written_in(events: Iterable[Event]) -> list[str]:
    return [event.path for event in events if event.kind == WRITTEN]


def read(log: Path) -> list[Event]:
    text = os.fsdecode(log.read_bytes()) if log.exists() else ""
    return [
        Event(kind, int(number), path) for kind, number, path in _LINE.findall(text)
    ]
