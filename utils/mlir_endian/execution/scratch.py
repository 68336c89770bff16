"""The private folder of one lit run, and paths that a shell leaves alone."""

from __future__ import annotations

import atexit
import contextlib
import functools
import hashlib
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

#: Marks the processes that a run's tests start, so that strays can be found.
RUN_VARIABLE = "MLIR_ENDIAN_RUN"

_SPECIAL = re.compile(r"[^\w/.+:@=,-]" if os.name == "posix" else r"[^\w/.+:@=,~\\-]")


def is_plain(path: Path | str) -> bool:
    """Whether `path` is one word in a RUN line, where lit does not quote it."""
    return not _SPECIAL.search(str(path))


def plain_name(name: str) -> str:
    return _SPECIAL.sub("_", name)


def _kill_strays(folder: Path) -> None:
    # lit's workers ignore Ctrl-C, and the tools that they start inherit that.
    mark = os.fsencode(f"{RUN_VARIABLE}={folder}")
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if mark in (process / "environ").read_bytes().split(b"\0"):
                os.kill(int(process.name), signal.SIGKILL)


def clean_up(folder: Path) -> None:
    _kill_strays(folder)
    shutil.rmtree(folder, ignore_errors=True)


@functools.cache
def lifeline() -> int:
    """A pipe that closes when this process ends, even if it is killed."""
    reader, writer = os.pipe()

    def end_with_parent() -> None:
        os.read(reader, 1)
        os._exit(1)

    def in_worker() -> None:
        """lit's workers are forks, and must neither hold it open nor outlive it."""
        os.dup2(reader, writer, inheritable=False)
        threading.Thread(target=end_with_parent, daemon=True).start()

    os.register_at_fork(after_in_child=in_worker)
    return reader


def _start_janitor(folder: Path) -> None:
    """Cleans up after a run that was killed before it could do so itself."""
    janitor = subprocess.Popen(
        [
            "/bin/sh",
            "-c",
            'read -r _; exec "$@"',
            "sh",
            sys.executable,
            "-I",
            __file__,
            folder,
        ],
        stdin=lifeline(),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd="/",
        start_new_session=True,
    )
    atexit.register(janitor.wait)
    atexit.register(janitor.kill)


@functools.cache
def root() -> Path:
    """A folder that only this user can enter, removed when the run ends."""
    parent = tempfile.gettempdir()
    # The path goes into RUN lines, into lists such as PATH and qemu's variables, and
    # into socket addresses, which must be short.
    fits = is_plain(parent) and not re.search("[,:]", parent) and len(parent) <= 50
    if os.name == "posix" and not fits:
        parent = "/tmp"
    folder = Path(tempfile.mkdtemp(prefix="mlir-endian-", dir=parent))
    if os.name == "posix":
        _start_janitor(folder)
    atexit.register(clean_up, folder)
    return folder


def new_folder(prefix: str) -> Path:
    return Path(tempfile.mkdtemp(prefix=f"{plain_name(prefix)}-", dir=root()))


def warn_once(run_folder: Path, subject: str, message: str) -> None:
    """Only the first of a run's processes to have a word on `subject` says it."""
    with contextlib.suppress(FileExistsError):
        (run_folder / f"{plain_name(subject)}.said").touch(exist_ok=False)
        print(f"mlir-endian: warning: {message}", file=sys.stderr, flush=True)


def plain_path(path: Path, folder: Path | None = None) -> Path:
    """`path` itself if it is plain, or else a link to it that is."""
    if is_plain(path) or os.name != "posix":
        return path
    key = hashlib.sha256(os.fsencode(path)).hexdigest()[:12]
    link = (folder or root()) / "links" / key / plain_name(path.name)
    link.parent.mkdir(parents=True, exist_ok=True)
    with contextlib.suppress(FileExistsError):
        link.symlink_to(path)
    return link


if __name__ == "__main__":
    clean_up(Path(sys.argv[1]))
