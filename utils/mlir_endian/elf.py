"""What the harness needs to know about an executable, from its ELF headers."""

from __future__ import annotations

import mmap
import struct
from pathlib import Path


def machine(file: Path) -> bytes | None:
    """Equal for files of one architecture, and None for a file that is not ELF."""
    with file.open("rb") as stream:
        header = stream.read(20)
    return header[4:6] + header[18:] if header.startswith(b"\x7fELF") else None


def section_contains(file: Path, name: str, text: bytes) -> bool:
    """Searches one section of a 64-bit ELF file, and all of any other file."""
    if file.stat().st_size == 0:
        return False
    with file.open("rb") as stream:
        content = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
    with content:
        start, size = _find_section(content, name) or (0, len(content))
        return content.find(text, start, start + size) >= 0


def _find_section(content: mmap.mmap, name: str) -> tuple[int, int] | None:
    if content[:5] != b"\x7fELF\x02":
        return None
    order = "<" if content[5] == 1 else ">"
    try:
        table, step, count, names = struct.unpack_from(f"{order}Q10x3H", content, 40)
        sections = [
            struct.unpack_from(f"{order}I20x2Q", content, table + step * index)
            for index in range(count)
        ]
        names_start = sections[names][1]
    except (struct.error, IndexError):
        return None
    wanted = name.encode() + b"\0"
    for name_offset, start, size in sections:
        at = names_start + name_offset
        if content[at : at + len(wanted)] == wanted:
            return start, size
    return None
