"""Shows a config, while it loads, the platform's tools and byte order."""

from __future__ import annotations

import contextlib
import os
import sys
import sysconfig
import types
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lit

#: Code here asks about the Python that runs it, as ctypes and NumPy do.
_LIBRARIES = (
    "<frozen",
    os.path.dirname(lit.__file__),
    os.path.dirname(os.path.dirname(__file__)),
    sysconfig.get_path("stdlib"),
)

_REAL_ORDER = sys.byteorder


def is_library(frame: types.FrameType) -> bool:
    file = frame.f_code.co_filename
    return file.startswith(_LIBRARIES) or f"-packages{os.sep}" in file


@contextlib.contextmanager
def enter(config: Any, tools: Path, byte_order: str) -> Iterator[None]:
    def ask(_: object) -> str:
        if is_library(sys._getframe(1)):
            return _REAL_ORDER
        config.endian_asks_byte_order = True
        return byte_order

    kind, prefix = type(sys), f"{tools}{os.pathsep}"
    sys.__class__ = type("module", (types.ModuleType,), {"byteorder": property(ask)})
    os.environ["PATH"] = prefix + os.environ.get("PATH", "")
    if prefix not in config.environment.get("PATH", ""):
        config.environment["PATH"] = prefix + config.environment.get("PATH", "")
    try:
        yield
    finally:
        sys.__class__ = kind
        os.environ["PATH"] = os.environ["PATH"].replace(prefix, "", 1)
