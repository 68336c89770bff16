"""Fills lit.site.cfg.py.in. CMake, Bazel and `mlir-endian lit` all come here."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path, PurePath, PureWindowsPath

from .. import whole_file
from ..platform import locations

TEMPLATE = locations.SOURCE_ROOT / "lit.site.cfg.py.in"

_MSYS2_TOOLS = PureWindowsPath("C:/msys64/usr/bin")


def windows_path(path: PurePath | str) -> str:
    """Spells a path with slashes, which survive lit's substitutions and shells."""
    text = PureWindowsPath(path).as_posix()
    # An msys2 shell calls drive C /c, and Cygwin /cygdrive/c.
    drive = r"^(?:/cygdrive)?/([A-Za-z])(?:/|$)|^([A-Za-z]):/"
    return re.sub(drive, lambda match: f"{(match[1] or match[2]).upper()}:/", text)


def _default_lit_tools_dir() -> PurePath:
    """Where msys2 keeps the sed, grep and diff that RUN lines use."""
    shell = os.environ.get("BAZEL_SH")
    return PureWindowsPath(shell).parent if shell else _MSYS2_TOOLS


def render(
    *,
    name: str,
    platform: str,
    source_root: PurePath | None,
    exec_root: PurePath | None = None,
    main_config: PurePath | None = None,
    tool_dirs: Sequence[PurePath] = (),
    stock: bool = False,
    runfiles: bool = False,
    windows: bool = os.name == "nt",
    lit_tools_dir: PurePath | None = None,
) -> str:
    """The text of a site config. Each value becomes a Python literal.

    With `runfiles`, paths count from the Bazel workspace and are looked up when the
    test runs. `source_root` may then be None, for the test's own package.
    """

    def spell(path: PurePath | str | None) -> str | None:
        if path is None:
            return None
        return windows_path(path) if windows else str(path)

    if windows and not lit_tools_dir:
        lit_tools_dir = _default_lit_tools_dir()
    values = {
        "PYTHON_DIR": spell(locations.SOURCE_ROOT / "utils"),
        "NAME": name,
        "PLATFORM": spell(platform),
        "SOURCE_ROOT": spell(source_root),
        "EXEC_ROOT": spell(exec_root),
        "MAIN_CONFIG": spell(main_config),
        "TOOL_DIRS": [spell(folder) for folder in tool_dirs],
        "STOCK": stock,
        "RUNFILES": runfiles,
        "EXE_SUFFIX": ".exe" if windows else "",
        "LIT_TOOLS_DIR": spell(lit_tools_dir) or "",
    }
    template = TEMPLATE.read_text(encoding="utf-8")
    # lit reads a config in the locale's encoding, so the text must be ASCII.
    return re.sub(r"@(\w+)@", lambda match: ascii(values[match[1]]), template)


def is_generated(file: Path) -> bool:
    with file.open("rb") as config, TEMPLATE.open("rb") as template:
        return config.readline().strip() == template.readline().strip()


def write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    whole_file.write(file, text.encode("ascii"))
