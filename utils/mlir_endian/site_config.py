"""Fills lit.site.cfg.py.in. CMake and `mlir-endian lit` both come here."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path

from . import locations

TEMPLATE = locations.SOURCE_ROOT / "lit.site.cfg.py.in"


def render(
    *,
    name: str,
    platform: str,
    source_root: Path,
    exec_root: Path | None = None,
    main_config: Path | None = None,
    tool_dirs: Sequence[Path] = (),
    stock: bool = False,
) -> str:
    """The text of a site config. Each value becomes a Python literal."""
    values = {
        "PYTHON_DIR": str(locations.SOURCE_ROOT / "utils"),
        "NAME": name,
        "PLATFORM": platform,
        "SOURCE_ROOT": str(source_root),
        "EXEC_ROOT": exec_root and str(exec_root),
        "MAIN_CONFIG": main_config and str(main_config),
        "TOOL_DIRS": [str(folder) for folder in tool_dirs],
        "STOCK": stock,
    }
    template = TEMPLATE.read_text(encoding="utf-8")
    # lit reads a config in the locale's encoding, so the text must be ASCII.
    return re.sub(r"@(\w+)@", lambda match: ascii(values[match[1]]), template)


def write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_name(f"{file.name}.{os.getpid()}")
    partial.write_text(text, encoding="ascii")
    partial.replace(file)
