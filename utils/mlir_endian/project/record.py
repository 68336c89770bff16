"""Keeps a pair's record true, whichever build system fills the two folders.

A builder calls `withdraw` before it touches either folder, and `complete` once it
has built both from the same arguments.
"""

from __future__ import annotations

import contextlib
import dataclasses
import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from ..errors import UserError
from ..platform import elf, programs
from ..platform.pair import RECORD, Pair, link_in_cache
from ..platform.platforms import Platform


def _link(link: Path, file: Path) -> None:
    link.parent.mkdir(parents=True, exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(file)


def withdraw(
    target: Path, reference: Path, command: str, *, owns_reference: bool = True
) -> Pair:
    """From now on, using either real folder is an error that names `command`."""
    old = Pair.read(target)
    file = target / RECORD
    file.parent.mkdir(parents=True, exist_ok=True)
    # The file system's clock is the one that will date the products.
    os.utime(file.parent)
    started = file.parent.stat().st_ctime_ns
    pair = Pair(target, reference, command, started, {})
    if old and old.folders == pair.folders:
        since = old.unfinished_since or started
        pair = Pair(target, reference, command, since, old.products)
    # This may be a link, from a time as another pair's reference.
    if file.is_symlink():
        file.unlink()
    pair.write()
    if not owns_reference:
        # Without this link, only the target's folder leads to the pair.
        with contextlib.suppress(OSError):
            _link(link_in_cache(reference), file)
    elif reference != target:
        _link(reference / RECORD, file)
    return pair


def check_folder(platform: Platform, folder: Path) -> None:
    if folder in (platform.build_dir, platform.endian_prefix):
        raise UserError(f"{folder} is the platform itself; give another -B")


def check_processor(platform: Platform, files: Iterable[Path]) -> None:
    """Those of `files` that have been built must be for the platform."""
    wanted = programs.platform_processor(platform)
    for file in sorted(files):
        found = programs.processor_of(file)
        if wanted and found and found != wanted:
            raise UserError(
                f"{file} was built for {elf.describe(found)}, but platform "
                f"'{platform.name}' is {elf.describe(wanted)}; the compilers, flags "
                "and toolchain file serve both sides, so they must choose no processor"
            )


def _written_since(folder: Path, time: int, scratch: Collection[str]) -> Iterator[str]:
    for parent, below, files in os.walk(folder):
        below[:] = [n for n in below if n not in scratch and not n.startswith(".")]
        if Path(parent) == folder / RECORD.parent:
            continue
        for name in files:
            file = os.path.join(parent, name)
            is_scratch = name in scratch or name.startswith(".")
            if not is_scratch and os.lstat(file).st_ctime_ns >= time:
                yield os.path.relpath(file, folder)


def written(pair: Pair, scratch: Collection[str]) -> Iterator[str]:
    """The paths, within either folder, of what the unfinished builds have written.

    `scratch` names the files and folders that change although no test's input does.
    """
    assert pair.unfinished_since is not None
    for folder in pair.folders:
        yield from _written_since(folder, pair.unfinished_since, scratch)


def complete(pair: Pair, names: Iterable[str]) -> None:
    """Notes the state of these paths within each folder, so that a change shows."""
    products = {name: pair.stamp(name) for name in sorted({*pair.products, *names})}
    dataclasses.replace(pair, unfinished_since=None, products=products).write()
