"""The lit harness. A project's own lit.cfg.py ends with:

import mlir_endian.harness
mlir_endian.harness.configure(config, lit_config)
"""

from .config import configure, load_suite

__all__ = ["configure", "load_suite"]
