"""Makes `add_mlir_aggregate` work with an unpacked MLIR.

MLIR's project template calls that function, which needs the object files of the C
API. Debian does not install them, but has the same files in its archives.
"""

from __future__ import annotations

import os
import re
from pathlib import Path

from .. import whole_file
from ..platform import locations
from .steps import call, locked

_SETTING = 'set(MLIR_INSTALL_AGGREGATE_OBJECTS "{}")'

_TARGET = """
if(NOT TARGET obj.{name})
  add_library(obj.{name} OBJECT IMPORTED)
  set_property(TARGET obj.{name} PROPERTY IMPORTED_OBJECTS {files})
endif()
"""


def provide_objects(libraries: Path) -> None:
    """Adds them to the MLIR whose lib folder is given, if set-up has unpacked it."""
    config = libraries / "cmake" / "mlir" / "MLIRConfig.cmake"
    is_unpacked = locations.cache_root().resolve() in config.resolve().parents
    if not (is_unpacked and os.access(config, os.W_OK)):
        return
    with locked(libraries / "objects"):
        text = config.read_text()
        if _SETTING.format("OFF") not in text:
            return
        text = text.replace(_SETTING.format("OFF"), _SETTING.format("ON"))
        exported = config.with_name("MLIRTargets.cmake").read_text()
        for name in re.findall(r'_OBJECT_LIB_IMPORTED "obj\.(\w+)"', exported):
            folder = libraries / "objects" / name
            folder.mkdir(parents=True, exist_ok=True)
            archive = libraries / f"lib{name}.a"
            call(["ar", "x", f"--output={folder}", archive], quiet=True)
            files = (
                f'"${{MLIR_INSTALL_PREFIX}}/lib/objects/{name}/{file.name}"'
                for file in sorted(folder.iterdir())
            )
            text += _TARGET.format(name=name, files=" ".join(files))
        whole_file.write(config, text.encode())
