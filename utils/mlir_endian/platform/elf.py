"""What the harness needs to know about an executable, from its ELF headers."""

from __future__ import annotations

import contextlib
import dataclasses
import mmap
import os
import struct
from collections.abc import Iterator
from pathlib import Path

_NEEDED, _RPATH, _RUNPATH = 1, 15, 29

#: By ELF class: where the header describes the section table, that description,
#: a section's name, start and size, and an entry of the dynamic section.
_FORMATS = {1: (32, "I10x3H", "I12x2I", "iI"), 2: (40, "Q10x3H", "I20x2Q", "qQ")}

_PROCESSORS = {
    3: "x86",
    21: "ppc64",
    22: "s390x",
    43: "SPARC",
    62: "x86-64",
    183: "AArch64",
}


@dataclasses.dataclass(frozen=True)
class Dependencies:
    """The shared libraries that a file names, and where it says to find them."""

    libraries: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()


def processor_of(file: Path) -> bytes | None:
    """Equal for files of one architecture, and None for a file that is not ELF."""
    with file.open("rb") as stream:
        header = stream.read(20)
    return header[4:6] + header[18:] if header.startswith(b"\x7fELF") else None


def describe(processor: bytes) -> str:
    """Names what `processor_of` gave."""
    number = int.from_bytes(processor[2:], "little" if processor[1] == 1 else "big")
    return _PROCESSORS.get(number, f"ELF machine {number}")


@contextlib.contextmanager
def _mapped(file: Path) -> Iterator[mmap.mmap]:
    with file.open("rb") as stream:
        content = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
    with content:
        yield content


def section_contains(file: Path, name: str, text: bytes) -> bool:
    """Searches one section of an ELF file, and all of a file that lacks it."""
    if file.stat().st_size == 0:
        return False
    with _mapped(file) as content:
        start, size = _find_section(content, name) or (0, len(content))
        return content.find(text, start, start + size) >= 0


def has_section(file: Path, name: str) -> bool:
    with _mapped(file) as content:
        return _find_section(content, name) is not None


def is_relocatable(file: Path) -> bool:
    """Whether an ELF file may be loaded at any address."""
    with _mapped(file) as content:
        return 3 in content[16:18]


def dependencies(file: Path) -> Dependencies:
    """Reads the dynamic section of an ELF file."""
    with _mapped(file) as content:
        dynamic = _find_section(content, ".dynamic")
        strings = _find_section(content, ".dynstr")
        if not dynamic or not strings:
            return Dependencies()
        entry = struct.Struct(_byte_order(content) + _FORMATS[content[4]][3])
        start, size = dynamic
        table = content[start : start + size - size % entry.size]
        libraries, folders = [], []
        for tag, value in entry.iter_unpack(table):
            if tag in (_NEEDED, _RPATH, _RUNPATH) and value < strings[1]:
                start = strings[0] + value
                text = os.fsdecode(content[start : content.find(b"\0", start)])
                if tag == _NEEDED:
                    libraries.append(text)
                else:
                    folders += text.split(":")
        return Dependencies(tuple(libraries), tuple(folders))


def _byte_order(content: mmap.mmap) -> str:
    return "<" if content[5] == 1 else ">"


def _find_section(content: mmap.mmap, name: str) -> tuple[int, int] | None:
    if content[:4] != b"\x7fELF":
        return None
    try:
        order = _byte_order(content)
        at, header, section, _ = _FORMATS[content[4]]
        table, step, count, names = struct.unpack_from(order + header, content, at)
        sections = [
            struct.unpack_from(order + section, content, table + step * index)
            for index in range(count)
        ]
        names_start = sections[names][1]
    except (struct.error, LookupError, OverflowError):
        return None
    wanted = name.encode() + b"\0"
    for name_offset, start, size in sections:
        at = names_start + name_offset
        if content[at : at + len(wanted)] == wanted and start + size <= len(content):
            return start, size
    return None
