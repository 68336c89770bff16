"""The files that a tool wrote, whose names may differ from run to run."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable

from .cleaning import Cleaner

#: Each file's path and content, in the order in which they were opened.
Files = tuple[tuple[str, bytes], ...]

#: What a JIT leaves for perf: machine code and addresses.
_PROFILER_FILE = re.compile(r"/jit-\d+\.dump$|^/tmp/perf-\d+\.map$")


def clean(written: Iterable[tuple[str, bytes]], cleaner: Cleaner) -> Files:
    by_path = {os.path.realpath(path): (path, data) for path, data in written}
    return tuple(
        (cleaner.text(path), cleaner.output(data))
        for path, data in by_path.values()
        if not _PROFILER_FILE.search(path)
    )


def named_like(files: Files, model: Files) -> dict[str, bytes]:
    """`files` as streams. Those that `model` lacks take its spare names, in order."""
    own, theirs = dict(files), dict(model)
    spare = [path for path in theirs if path not in own]
    streams = {}
    for path, data in files:
        name = f"file '{path if path in theirs or not spare else spare.pop(0)}'"
        while name in streams:
            name += " again"
        streams[name] = data
    return streams
