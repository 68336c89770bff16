"""Asks endian-translate, the one reader of TensorFlow's formats, about a file."""

from __future__ import annotations

import dataclasses
import json
import os
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from ..errors import UserError

_DIAGNOSTIC = r":(\d+):(\d+): (error|warning|remark): (.*)"
_WRONG_SCHEMA = re.compile(r"this is not a TensorFlow ")
_OTHER_FORMAT = re.compile(r"this is .*, but only TensorFlow's ")


@dataclasses.dataclass(frozen=True)
class Diagnostic:
    #: 0 in a binary file.
    line: int
    column: int
    severity: str
    message: str


class Refused(Exception):
    """The reader did not accept a file."""

    def __init__(self, error: Diagnostic) -> None:
        super().__init__(error.message)
        self.error = error
        #: Whether the file fits none of TensorFlow's schemas, and no known format.
        self.is_misfit = bool(_WRONG_SCHEMA.search(error.message))
        #: Whether the file is of another format, as opposed to damaged.
        self.is_foreign = self.is_misfit or bool(_OTHER_FORMAT.search(error.message))


@dataclasses.dataclass(frozen=True)
class RawTensor:
    """A tensor whose bytes have a byte order."""

    offset: int
    dtype: str
    name: str = ""


def _printable(text: str) -> str:
    return os.fsencode(text).decode(errors="replace")


def translate(
    translator: Sequence[str], translation: str, data: bytes | Path
) -> tuple[bytes, list[Diagnostic]]:
    """Runs the command `translator`, and returns its output and its diagnostics.

    Raises `Refused` for an error in the file, and UserError for any other failure.
    """
    if isinstance(data, Path):
        argument = name = str(data.absolute())
        stdin = b""
    else:
        argument, name, stdin = "-", "<stdin>", data
    try:
        result = subprocess.run(
            [*translator, translation, argument],
            input=stdin,
            capture_output=True,
            check=False,
        )
    except OSError as error:
        raise UserError(f"cannot run {translator[-1]}: {error.strerror}") from None
    stderr = os.fsdecode(result.stderr)
    matches = re.findall(f"^{re.escape(name)}{_DIAGNOSTIC}", stderr, re.M)
    found = [
        Diagnostic(int(line), int(column), severity, _printable(message))
        for line, column, severity, message in matches
    ]
    if result.returncode == 0:
        return result.stdout, found
    if first := next((d for d in found if d.severity == "error"), None):
        raise Refused(first)
    cause = stderr.strip().partition("\n")[0] or f"status {result.returncode}"
    raise UserError(f"{translator[-1]} failed: {cause}")


def rewrite(translator: Sequence[str], data: bytes) -> tuple[bytes, list[Diagnostic]]:
    """The graph with typed values in place of `tensor_content`."""
    return translate(translator, "--rewrite-tensor-content", data)


def list_raw_tensors(
    translator: Sequence[str], data: bytes | Path
) -> tuple[list[RawTensor], list[Diagnostic]]:
    lines, warnings = translate(translator, "--list-raw-tensors", data)
    return [RawTensor(**json.loads(line)) for line in lines.splitlines()], warnings
