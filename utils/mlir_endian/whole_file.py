"""The one way to write a file that must never be seen, or left, half written."""

from __future__ import annotations

import contextlib
import os
import shutil
from pathlib import Path


def write(file: Path, content: bytes) -> None:
    """The file gets all of `content` or stays as it was. It keeps its mode."""
    real = file.resolve()
    draft = real.with_name(f".{real.name}.{os.getpid()}")
    try:
        draft.write_bytes(content)
        with contextlib.suppress(FileNotFoundError):
            shutil.copymode(real, draft)
        draft.replace(real)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def update(file: Path, content: bytes) -> None:
    """As `write`, but a file that is right keeps its time, which builds go by."""
    if not file.exists() or file.read_bytes() != content:
        file.parent.mkdir(parents=True, exist_ok=True)
        write(file, content)
