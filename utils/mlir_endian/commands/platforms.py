"""Turns a command's arguments into platforms. Only here does their use set them up."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from pathlib import Path

from ..errors import UserError
from ..options import Options
from ..platform import built_in, locations, pair, platforms, versions
from ..platform.platforms import Platform


def _set_up(name: str) -> None:
    from ..setup import provision  # Most commands never need it, and it is slow.

    provision.set_up([name])


def load_platform(name: str, *, builds_it: bool = False) -> Platform:
    """Unpacks again what the cache has lost.

    An installed mlir-endian also builds a built-in platform on its first use. A
    checkout leaves that to `setup`, unless `builds_it`.
    """
    may_build = builds_it or locations.installed_prefix()
    tried = set()
    while True:
        try:
            return platforms.load(name)
        except built_in.NotSetUp as missing:
            is_allowed = may_build or isinstance(missing, built_in.TreeIsGone)
            if not is_allowed or missing.name in tried:
                raise
            tried.add(missing.name)
            _set_up(missing.name)


def provide_debugger(platform: Platform) -> None:
    """Installs gdb on its first use, where apt can."""
    names = ["gdb-multiarch"] if platform.emulator else ["gdb-multiarch", "gdb"]
    can_install = shutil.which("apt-get") and not locations.bundled_platforms_dir()
    if can_install and not any(map(shutil.which, names)):
        _set_up("gdb")


def _is_path(word: str) -> bool:
    return bool(word) and not word.startswith("-")


def _pair_of(platform: Platform) -> pair.Pair | None:
    """None also for a `build_dir` that the user looks after."""
    folder = platform.build_dir
    if folder and pair.is_build_folder(folder):
        return pair.require_finished(folder)
    return None


def _find_pair(named: Platform | None, paths: Sequence[str]) -> pair.Pair | None:
    """The one pair that the named platform and all of `paths` belong to."""
    found = _pair_of(named) if named else None
    for path in filter(_is_path, paths):
        if found and pair.within(path, *found.folders):
            continue
        if folder := pair.folder_around(path):
            if found:
                raise UserError(
                    f"'{path}' belongs to another build than {found.target}; "
                    "test one build at a time"
                )
            found = pair.require_finished(folder)
    return found


def _stands_for(named: Platform, side: Platform) -> bool:
    """Whether it is that side of a pair, or the platform that it was built for."""
    if named.build_dir:
        return named.build_dir == side.build_dir
    return named.name == side.name


def _choose_side(named: Platform, *sides: Platform) -> Platform:
    """A platform file that inherits from a side is kept, for what it adds."""
    for side in sides:
        if _stands_for(named, side):
            return named if named.build_dir else side
    raise UserError(
        f"{sides[0].build_dir} was not built for '{named.name}'; leave that platform "
        "out, or have its file inherit from that folder"
    )


def choose_platforms(
    platform_name: str | None,
    reference_name: str | None,
    paths: Sequence[str],
    *,
    default: str,
    compare: bool,
) -> tuple[Platform, Platform | None]:
    """The target for the tests or tools at `paths` and, to `compare`, its reference.

    If any of these names either folder of a build, both come from that build.
    """
    named = load_platform(platform_name) if platform_name else None
    built = _find_pair(named, paths)
    if built is None:
        target = named or load_platform(default)
        if not compare:
            return target, None
        reference = load_platform(reference_name or target.reference)
        versions.require_one_release(target, reference)
        return target, reference

    target = load_platform(str(built.target))
    reference = load_platform(target.reference)
    if named:
        chosen = _choose_side(named, target, reference)
    elif any(pair.within(path, built.target) for path in filter(_is_path, paths)):
        chosen = target
    else:
        chosen = reference
    if not compare:
        return chosen, None

    built.require_unchanged()
    if chosen.build_dir == built.target:
        target = chosen
    if reference_name and Path(reference_name).resolve() == built.reference:
        reference_name = None
    other = load_platform(reference_name or target.reference)
    versions.require_one_release(target, other)
    if other.build_dir and other.build_dir not in built.folders:
        _pair_of(other)  # Another build is compared with, and must be finished too.
        return target, other
    return target, _choose_side(other, reference)


def load_pair(
    name: str, reference_name: str | None = None
) -> tuple[Platform, Platform]:
    """A target and its reference, for a command that names no tests."""
    target, reference = choose_platforms(
        name, reference_name, [], default=name, compare=True
    )
    assert reference
    return target, reference


def in_build_of(target: Platform, paths: Sequence[str]) -> list[str]:
    """`paths`, with those in either folder of a build as real paths in the target's."""
    if target.build_dir is None:
        return list(paths)
    built = pair.Pair.read(target.build_dir)
    folders = built.folders if built else (target.build_dir,)
    result = []
    for path in paths:
        below = pair.within(path, *folders) if _is_path(path) else None
        result.append(str(target.build_dir / below) if below else path)
    return result


def provide_python(options: Options, *used: Platform | None) -> None:
    """Unpacks the Python of each platform, if the options ask for it."""
    if options.platform_python:
        from ..setup import python

        for platform in filter(None, used):
            python.provide(platform)
