"""The files that we share with the recorder. tools/record/Fields.h describes them."""

from __future__ import annotations

import collections
import os
from collections.abc import Iterable
from pathlib import Path

from .. import whole_file


def write(file: Path, fields: Iterable[tuple[str, object]]) -> None:
    """A recorder may be looking for the file, so it appears whole."""
    whole_file.write(file, os.fsencode("".join(f"{k}\0{v}\0" for k, v in fields)))


def read(file: Path) -> dict[str, list[str]]:
    """The values of each tag, of which there may be none."""
    words = os.fsdecode(file.read_bytes()).split("\0")
    fields = collections.defaultdict(list)
    for tag, value in zip(words[::2], words[1::2]):
        fields[tag].append(value)
    return fields
