"""`mlir-endian build`, on a copy of examples/foo-opt."""

from __future__ import annotations

import shlex
import shutil
import sys
from collections.abc import Iterator

from mlir_endian.platform import locations, platforms

from .lines import Line, Setup, time_line
from .measure import Job, side_by_side


def build(setup: Setup) -> Iterator[Line]:
    source, out = setup.folder / "source", setup.folder / "out"
    shutil.copytree(locations.SOURCE_ROOT / "examples/foo-opt", source)
    names = (setup.platform, platforms.load(setup.platform).reference)
    us = (sys.executable, locations.COMMAND)

    def job(*commands: tuple[object, ...]) -> Job:
        lines = (shlex.join(map(str, command)) for command in commands)
        return Job(["env", "CCACHE_DISABLE=1", "sh", "-ec", "\n".join(lines)])

    def plain(name: str) -> Job:
        folder = setup.folder / name
        configure = (
            *us,
            "cmake",
            f"--platform={name}",
            source,
            "-GNinja",
            "-DCMAKE_CXX_FLAGS=-g",  # As `build` does without a build type.
            "-B",
            folder,
        )
        return job(configure, ("cmake", "--build", folder))

    both = (*us, "build", f"--platform={setup.platform}", "-B", out, source)
    ours, *apart = side_by_side(job(both), *map(plain, names), rounds=1)
    yield Line(
        "`build` of the example / its two plain builds",
        f"{ours} / ({apart[0]} + {apart[1]})",
        ours.seconds / sum(each.seconds for each in apart),
        at_most=1.15,
    )

    # The plain build of the reference is the one that the user already has.
    beside = (
        *us,
        "build",
        f"--platform={setup.platform}",
        "-B",
        setup.folder / "beside",
    )
    shutil.rmtree(setup.folder / setup.platform)
    ours, cross = side_by_side(
        job((*beside, "--reference", setup.folder / names[1])),
        plain(setup.platform),
        rounds=1,
    )
    yield time_line("`build --reference` / one plain cross build", ours, cross, 1.15)

    edit = ("touch", source / "DoublePass.cpp")
    ours, native = side_by_side(
        job(edit, both, (*us, "lit", "--compare", out / setup.platform / "test")),
        job(edit, ("cmake", "--build", setup.folder / names[1], "-t", "check-foo")),
        rounds=3,
    )
    work = "From an edited C++ file to verdicts / the native rebuild and run"
    yield time_line(work, ours, native, 4)
