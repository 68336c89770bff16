"""The syntax of a platform file: reads its fields as text, and writes them."""

from __future__ import annotations

import configparser
import os
import re
import shlex
import sys
from collections.abc import Mapping
from pathlib import Path

from .. import whole_file
from ..errors import UserError

#: Where a build folder or an installed prefix describes its platform.
IN_FOLDER = Path("share", "mlir-endian", "platform.ini")

#: A word in quotes, which may hold a '#', or else a comment.
_QUOTED_OR_COMMENT = re.compile(
    r"""(?<![^\s=])((?:'[^'\n]*'|"[^"\n]*"|\\')+)|(?<!\S)#.*"""
)

#: One word, as `shlex.quote` writes it.
_SHELL_WORD = re.compile(r"""'[^']*'(?:"'"|\\'|'[^']*')*""")


def _unquote(line: str) -> str:
    if _SHELL_WORD.fullmatch(line):
        return shlex.split(line)[0]
    is_quoted = len(line) > 1 and line[0] == line[-1] and line[0] in "'\""
    return line[1:-1] if is_quoted else line


def read(file: Path) -> dict[str, str]:
    """A list has a line for each item. `emulator` is left for the shell's rules."""
    text = file.read_text(encoding="utf-8-sig", errors="surrogateescape")
    if "\0" in text:
        raise UserError(f"{file}: expected text in UTF-8")
    parser = configparser.ConfigParser(interpolation=None, delimiters=("=",))
    try:
        parser.read_string(_QUOTED_OR_COMMENT.sub(r"\1", text), source=str(file))
    except configparser.Error as error:
        raise UserError(f"{file}: {' '.join(str(error).split())}") from None
    if parser.sections() != ["platform"]:
        raise UserError(f"{file}: expected one section, called [platform]")
    fields = dict(parser["platform"])
    for key in fields.keys() - {"emulator"}:
        fields[key] = "\n".join(map(_unquote, fields[key].split("\n")))
    return fields


def write(file: Path, fields: Mapping[str, object]) -> None:
    """A value is a text, a path or a list of them. An empty one is left out."""
    lines = ["[platform]"]
    for key, value in fields.items():
        items = value if isinstance(value, (list, tuple)) else [value]
        words = [str(item) for item in items if item]
        for word in words:
            if "\n" in word or "\r" in word:
                raise UserError(f"{file}: {key} cannot hold the line break in {word!r}")
        if words:
            separator = " " if key == "emulator" else "\n  "
            lines.append(f"{key} = {separator.join(map(shlex.quote, words))}")
    file.parent.mkdir(parents=True, exist_ok=True)
    whole_file.write(file, os.fsencode("\n".join(lines) + "\n"))


def _write_for_cmake(file: str, *assignments: str) -> None:
    """Each assignment is KEY=VALUE, and a key that is repeated makes a list."""
    fields: dict[str, list[str]] = {}
    for assignment in assignments:
        key, _, value = assignment.partition("=")
        fields.setdefault(key, []).append(value)
    write(Path(file), fields)


if __name__ == "__main__":
    _write_for_cmake(*sys.argv[1:])
