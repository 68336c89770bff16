"""Shows a config, while it loads, the platform's tools and processor."""

from __future__ import annotations

import contextlib
import os
import platform
import sys
import sysconfig
import types
from collections.abc import Callable, Iterator
from typing import Any

import lit

from ..execution.machine import Machine
from ..platform.platforms import Platform
from . import observer, records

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
def enter(config: Any, target: Machine, shown: Platform) -> Iterator[None]:
    def answer(real: str, pretended: str) -> Callable[..., str]:
        def ask(*_: object) -> str:
            if is_library(sys._getframe(1)):
                return real
            records.of_config(config).asks_processor = True
            return pretended

        return ask

    kind, machine, prefix = type(sys), platform.machine, f"{target.bin}{os.pathsep}"
    byte_order = property(answer(_REAL_ORDER, shown.byte_order))
    sys.__class__ = type("module", (types.ModuleType,), {"byteorder": byte_order})
    processor = shown.triple.partition("-")[0].replace("powerpc", "ppc")
    platform.machine = answer(machine(), processor if shown.emulator else machine())
    os.environ["PATH"] = prefix + os.environ.get("PATH", "")
    if prefix not in config.environment.get("PATH", ""):
        config.environment["PATH"] = prefix + config.environment.get("PATH", "")
    try:
        with observer.starting_on(target):
            yield
    finally:
        sys.__class__, platform.machine = kind, machine
        os.environ["PATH"] = os.environ["PATH"].replace(prefix, "", 1)
