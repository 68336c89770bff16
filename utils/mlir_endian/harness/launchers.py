"""Writes the scripts that stand in for tools: for sh or, on Windows, for cmd.exe."""

from __future__ import annotations

import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

#: lit finds NAME.cmd for a bare NAME, through PATHEXT.
SUFFIX = ".cmd" if os.name == "nt" else ""

_COMPLAIN = "import sys; print('mlir-endian: error:', sys.argv[1], file=sys.stderr)"


def shell_script(argv: Sequence[str]) -> bytes:
    return os.fsencode(f'#!/bin/sh\nexec {shlex.join(argv)} "$@"\n')


def _batch_word(word: str) -> str:
    # Within quotes cmd.exe acts on % alone. Backslashes before a quote escape it.
    text = word.replace("%", "%%").replace('"', '""').replace("\n", " ")
    return '"' + text + "\\" * (len(text) - len(text.rstrip("\\"))) + '"'


def batch_file(argv: Sequence[str]) -> str:
    """`argv` may start with env and its assignments, which Windows has no tool for."""
    lines, words = ["@echo off", "setlocal DisableDelayedExpansion"], list(argv)
    if words[0] == "env":
        del words[0]
        while "=" in words[0] and words[0].partition("=")[0].isidentifier():
            lines.append(f"set {_batch_word(words.pop(0))}")
    words[0] = words[0].replace("/", "\\")
    lines += [f"{' '.join(map(_batch_word, words))} %*", "exit /b %ERRORLEVEL%"]
    return "".join(f"{line}\r\n" for line in lines)


def failing(message: str) -> list[str]:
    """A command that reports `message` as an error."""
    return [sys.executable, "-c", f"{_COMPLAIN}; sys.exit(2)", message]


def file(folder: Path, name: str) -> Path:
    return folder / f"{name}{SUFFIX}"


def write(folder: Path, name: str, argv: Sequence[str]) -> None:
    # cmd.exe reads its scripts in the console's code page.
    script = batch_file(argv).encode("oem", "replace") if SUFFIX else shell_script(argv)
    file(folder, name).write_bytes(script)
    file(folder, name).chmod(0o700)
