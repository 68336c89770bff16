"""The lit harness. A project's own lit.cfg.py ends with:

    import mlir_endian.harness
    mlir_endian.harness.configure(config, lit_config)

A test passes through the modules in this order:

    driver       starts lit, for `mlir-endian lit`
    discovery    finds the test, and loads its config
                 (whole_build, for a build folder's CTest and GoogleTest programs too)
    config       points that config at a platform's tools
    format       is the test format that lit then calls
    evaluation   chooses which runs the test needs
    runs         makes each of them
    verdict      decides what they mean
    reports      adds that to lit's summary and reports

In a run, `mlir-opt` on the test's PATH is a launcher of execution/machine.py. Its
interpreter is tools/record, which starts the real tool under qemu and saves its streams
and files. execution/recording.py reads those, and comparison/ compares two recordings.
"""

import importlib.machinery
import sys
from pathlib import Path
from typing import Any

from ..errors import UserError
from ..platform.platforms import Platform

__all__ = ["configure", "load_suite"]


def find_lit(platform: Platform) -> Path:
    """The folder of the lit package that goes with a platform."""
    folders = [str(platform.lit_dir), *sys.path] if platform.lit_dir else sys.path
    spec = importlib.machinery.PathFinder.find_spec("lit", folders)
    if not spec or not spec.origin:
        raise UserError(
            f"cannot import lit; install it, or set lit_dir in {platform.file}"
        )
    return Path(spec.origin).parent


def use_lit_of(platform: Platform) -> None:
    """Call this before importing any other module of the harness."""
    sys.path.insert(0, str(find_lit(platform).parent))


def __getattr__(name: str) -> Any:
    # These import lit, which is not found until a platform has been chosen.
    if name in __all__:
        return getattr(importlib.import_module(".config", __name__), name)
    raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
