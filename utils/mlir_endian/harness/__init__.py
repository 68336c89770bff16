"""The lit harness. A project's own lit.cfg.py ends with:

import mlir_endian.harness
mlir_endian.harness.configure(config, lit_config)
"""

import importlib
from typing import Any

__all__ = ["configure", "load_suite"]


def __getattr__(name: str) -> Any:
    # These need lit, which `run` and `diff` do without as they use the launchers.
    if name in __all__:
        return getattr(importlib.import_module(".config", __name__), name)
    raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
