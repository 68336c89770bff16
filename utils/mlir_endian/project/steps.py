"""Runs the steps of a set-up: says what happens, and lets only one run do it."""

from __future__ import annotations

import contextlib
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ..errors import UserError
from ..platform import locations


def say(message: str) -> None:
    # One write, since several steps speak at once.
    print(f"mlir-endian: {message}\n", end="", file=sys.stderr, flush=True)


def log_file() -> Path:
    """Has the output of every set-up, the latest at its end."""
    return locations.build_dir("setup.log")


def _show_count(line: str) -> None:
    """Keeps Ninja's count on one line of a terminal, which the next message covers."""
    if sys.stderr.isatty() and (count := re.match(r"\[\d+/\d+\]", line)):
        print(f"{count[0]:11}", end="\r", file=sys.stderr, flush=True)


def attempt(
    argv: Sequence[str | Path],
    *,
    log: Path | None = None,
    env: Mapping[str, str] | None = None,
) -> tuple[int, str]:
    """Runs a step, and returns its status and output. It is added to a log."""
    file = log or log_file()
    file.parent.mkdir(parents=True, exist_ok=True)
    lines = []
    with file.open("a", buffering=1, encoding="utf-8", errors="replace") as stream:
        stream.write(f"$ {shlex.join(map(str, argv))}\n")
        with subprocess.Popen(
            argv,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=env,
            text=True,
            errors="replace",
        ) as step:
            for line in step.stdout or ():
                lines.append(line)
                stream.write(line)
                _show_count(line)
    return step.returncode, "".join(lines)


def call(
    argv: Sequence[str | Path],
    *,
    quiet: bool = False,
    env: Mapping[str, str] | None = None,
) -> str:
    """As `attempt`, but a failure shows the step's output and is an error."""
    status, output = attempt(argv, log=Path(os.devnull) if quiet else None, env=env)
    if status:
        sys.stderr.write(output)
        see = "" if quiet else f"; the whole log is {log_file()}"
        raise UserError(f"a command failed: {shlex.join(map(str, argv))}{see}")
    return output


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Makes other runs that want to write to `folder` wait."""
    import fcntl  # Windows has none, and imports this module for --help.

    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_name(f".{folder.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
