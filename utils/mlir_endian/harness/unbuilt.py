"""Stands in for the site config of a suite that has never been built."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import lit.llvm
from lit.TestingConfig import TestingConfig

from ..execution import scratch
from ..options import is_true
from . import config_view, features, records

#: The variables that configs have read, and that nothing supplied.
_left_empty: set[str] = set()


class GivenValue(str):
    """A variable's text, which is false where CMake takes it to be."""

    def __bool__(self) -> bool:
        return is_true(self)


def set_given_values(config: Any) -> None:
    """Those of --set."""
    for assignment in records.of_config(config).options.config_values:
        name, _, value = assignment.partition("=")
        setattr(config, name, GivenValue(value))


def list_empty_variables() -> None:
    if _left_empty:
        print(
            "mlir-endian: note: the lit config reads variables that were left empty; "
            f"if needed, give --set NAME=VALUE for: {', '.join(sorted(_left_empty))}",
            file=sys.stderr,
        )


class UnbuiltConfig(TestingConfig):  # type: ignore[misc]
    """Answers for the values that CMake would have set, going by their names.

    Anything unknown is empty, which turns optional parts of a suite off.
    """

    def __getattr__(self, name: str) -> Any:
        # lit has defaults of its own for the last two.
        if name.startswith(("_", "endian", "test_", "lit_")):
            raise AttributeError(name)
        for suffix, value in records.of_config(self).defaults.items():
            if name.endswith(suffix):
                return value
        if not config_view.is_library(sys._getframe(1)):
            _left_empty.add(name)
        return ""


def supply_defaults(config: Any, lit_config: Any, source_root: Path) -> None:
    record = records.of_config(config)
    target, platform = record.target, record.target.platform
    libraries = str(target.libraries or target.root)
    sources = str(scratch.plain_path(source_root.parent))
    record.defaults = {
        **dict.fromkeys(("tools_dir", "bin_dir"), str(target.search_path[0])),
        **dict.fromkeys(("obj_root", "binary_dir"), str(target.root)),
        **dict.fromkeys(("lib_dir", "libs_dir", "library_dir"), libraries),
        **dict.fromkeys(("src_root", "source_dir"), sources),
        "_triple": platform.triple,
        "shlib_ext": ".dll" if sys.platform == "win32" else ".so",
        "python_executable": sys.executable,
        "native_target": features.llvm_target(platform),
        "host_cc": "cc",
        "host_cxx": "c++",
        "host_arch": platform.triple.split("-")[0],
    }
    config.__class__ = UnbuiltConfig
    lit.llvm.initialize(lit_config, config)
