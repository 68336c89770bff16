"""Stands in for the site config of a suite that has never been built."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import lit.llvm
from lit.TestingConfig import TestingConfig

from . import features, scratch
from .launcher_folder import LauncherFolder


class UnbuiltConfig(TestingConfig):  # type: ignore[misc]
    """Answers for the values that CMake would have set, going by their names.

    Anything unknown is empty, which turns optional parts of a suite off.
    """

    def __getattr__(self, name: str) -> Any:
        # lit has defaults of its own for the last two.
        if name.startswith(("_", "endian_", "test_", "lit_")):
            raise AttributeError(name)
        for suffix, value in self.endian_defaults.items():
            if name.endswith(suffix):
                return value
        return ""


def apply(
    config: Any, lit_config: Any, launchers: LauncherFolder, source_root: Path
) -> None:
    platform = launchers.platform
    libraries = str(scratch.plain_path(platform.library_dir or launchers.root))
    sources = str(scratch.plain_path(source_root.parent))
    config.endian_defaults = {
        **dict.fromkeys(("tools_dir", "bin_dir"), str(launchers.bin)),
        **dict.fromkeys(("obj_root", "binary_dir"), str(launchers.root)),
        **dict.fromkeys(("lib_dir", "libs_dir"), libraries),
        **dict.fromkeys(("src_root", "source_dir"), sources),
        "_triple": platform.triple,
        "shlib_ext": ".dll" if sys.platform == "win32" else ".so",
        "python_executable": sys.executable,
        "native_target": features.llvm_target(platform),
        "host_arch": platform.triple.split("-")[0],
    }
    config.__class__ = UnbuiltConfig
    lit.llvm.initialize(lit_config, config)
