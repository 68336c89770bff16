"""Builds Inputs/planted for a platform and its reference, as a user's project."""

import functools
import re
import subprocess
import sys
from pathlib import Path

from mlir_endian.platform import platforms

from .. import ROOT

SOURCE = ROOT / "test/utils/Inputs/planted/Planted.cpp"
INPUT = SOURCE.with_name("input.mlir")
_FLAGS = "-std=c++17 -g -O0 -DNDEBUG -fno-exceptions -fPIC -shared"

PROGRAM = SOURCE.with_name("Program.cpp")


def lines_of(source: Path) -> dict[str, int]:
    """For each bug, the line that has it."""
    return {
        match[1]: number
        for number, line in enumerate(source.read_text().splitlines(), 1)
        if (match := re.search(r"// BUG: (\S+)", line))
    }


LINES = lines_of(SOURCE)


def _compiler(platform: platforms.Platform) -> str:
    return f"{platform.triple}-g++" if platform.emulator else "g++"


def build_program(name: str, folder: Path, *flags: str) -> Path:
    """The file of a platform that has the tool `program`, as its reference does."""
    reference = platforms.load(name).reference
    for side, more in (reference, ""), (name, f"reference = {folder}/{reference}.ini"):
        (folder / side).mkdir(parents=True)
        compiler, output = _compiler(platforms.load(side)), folder / side / "program"
        subprocess.check_call([compiler, *flags, PROGRAM, "-o", output])
        description = f"inherit = {side}\nname = {side}\ntool_dirs = {side}\n{more}\n"
        (folder / f"{side}.ini").write_text(f"[platform]\n{description}")
    return folder / f"{name}.ini"


def _build(name: str, inherited: str) -> Path:
    platform = platforms.load(name)
    folder = platform.endian_file("test", "planted").absolute()
    folder.mkdir(parents=True, exist_ok=True)
    library = folder / "libPlanted.so"
    if not library.exists() or library.stat().st_mtime < SOURCE.stat().st_mtime:
        headers = platform.tool_dirs[0].parent / "include"
        flags = [*_FLAGS.split(), f"-isystem{headers}"]
        subprocess.check_call(
            [_compiler(platform), *flags, SOURCE, "-o", folder / "new"]
        )
        (folder / "new").rename(library)
    description = f"inherit = {name}\nname = {name}\nlibrary_dir = .\n{inherited}"
    (folder / "platform.ini").write_text(f"[platform]\n{description}")
    return folder


@functools.cache
def build(name: str) -> tuple[Path, Path]:
    """A platform file whose libraries are the plugin, and the reference's plugin."""
    reference = _build(platforms.load(name).reference, "")
    own = _build(name, f"reference = {reference / 'platform.ini'}\n")
    return own / "platform.ini", reference / "libPlanted.so"


if __name__ == "__main__":
    print(build(sys.argv[1])[0])
    print(build_program(sys.argv[1], Path(sys.argv[2]), "-g"))
