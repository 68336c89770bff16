"""Lets a build system start a platform's programs, and changes nothing else it runs.

Unlike a machine, this lasts from one run to the next, as Bazel's server does. It
leaves compilers alone, and works where nothing can be written.
"""

from __future__ import annotations

import os
from pathlib import Path

from ..platform import platforms, programs
from ..platform.platforms import Platform
from . import launchers, scratch, tools
from .machine import RECORDER
from .watch import Watch


def environment(platform: Platform, folder: Path) -> dict[str, str]:
    """The variables for the build system. It will need what is put in `folder`."""
    found = platforms.find_built(platform, *RECORDER)
    if not platform.emulator or not found:
        return {}
    (folder / "commands").mkdir(parents=True, exist_ok=True)
    for old in (file for file in folder.iterdir() if file.is_symlink()):
        old.unlink()
    folder = scratch.plain_path(folder)
    (folder / "recorder").symlink_to(found[1])
    watch = Watch.set_up(found[0], platform, folder)
    starter = [tools.find_emulator(platform), *platform.emulator[1:]]
    starter += ["-E", f"LD_PRELOAD={watch.guest or ''}"]
    fields = [("foreign", (programs.platform_processor(platform) or b"").hex())]
    fields += (("plain-starter", word) for word in starter)
    launchers.write_fields(folder / "commands" / "rules", fields)
    return watch.variables(os.environ, folder, Path(os.devnull), "")
