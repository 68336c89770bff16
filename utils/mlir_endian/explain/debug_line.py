"""The `run --gdb` command for a difference, which works once `diff` has ended."""

from __future__ import annotations

import contextlib
import dataclasses
import hashlib
import os
import shlex
from collections.abc import Sequence
from pathlib import Path

from ..errors import UserError
from ..execution import scratch, tools
from ..platform import locations, pair, platforms
from ..platform.arguments import Argument, parse, spell
from ..platform.platforms import Platform
from .experiments import Experiments


def _lasting(path: str) -> str:
    """What a test made goes with our scratch folder, so the cache gets a copy."""
    file, passing = Path(path).resolve(), scratch.root().resolve()
    if not file.is_relative_to(passing):
        return str(file) if Path(path).absolute().is_relative_to(passing) else path
    if not file.is_file():
        return os.devnull
    data = file.read_bytes()
    folder = locations.cache_root() / "inputs" / hashlib.sha256(data).hexdigest()[:12]
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / file.name).write_bytes(data)
    return str(folder / file.name)


def _in_build_of(platform: Platform, path: str) -> str:
    """The reference's run may have been the one that found the file."""
    other = platform.build_dir and pair.folder_around(path)
    below = other and pair.within(path, other)
    return str(platform.build_dir / below) if platform.build_dir and below else path


def _with_lasting_paths(platform: Platform, argument: Argument) -> Argument:
    paths = (argument.value or "").split(",")
    if not os.path.isabs(paths[0]) and not os.path.isfile(paths[0]):
        return argument
    return argument.with_value(
        ",".join(_in_build_of(platform, _lasting(p)) for p in paths)
    )


def _name_for(platform: Platform, tool: Path) -> str:
    """The path, if it was a test's config that brought the tool."""
    with contextlib.suppress(UserError):
        if tools.find(platforms.load(str(platform.file)), tool.name) == tool:
            return tool.name
    return str(tool)


def find(
    experiments: Experiments, words: Sequence[str], *, is_test: bool
) -> str | None:
    target, invocations = experiments.target, experiments.actual.invocations
    # gdb cannot run a script, so it gets a tool that the script calls.
    crashed = [each for each in invocations if each.crashed]
    programs = crashed or [each for each in invocations if each.tool]
    if not programs:
        return None
    is_called_by_script = programs[0] is not invocations[0]
    if is_called_by_script:
        words = programs[0].words
    if is_test or is_called_by_script:
        words = spell(_with_lasting_paths(target.platform, a) for a in parse(words))
    options = dataclasses.replace(
        target.options, platform=platforms.name_of(target.platform)
    )
    if experiments.actual.recording.blob_users:
        # `run` would stop and ask. This is the order that showed the difference.
        options = dataclasses.replace(options, blob_memory="host")
    own = [locations.command_name(), "run", "--gdb", *options.to_flags("run")]
    line = shlex.join(
        [*own, _name_for(target.platform, Path(programs[0].tool)), *words]
    )
    source = target.command_line.input
    if target.command_line.reads_stdin and source.stat().st_size:
        line += f" <{shlex.quote(_lasting(str(source)))}"
    return line
