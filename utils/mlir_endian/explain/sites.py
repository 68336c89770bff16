"""The places in the user's source at which a pass took or made raw bytes."""

from __future__ import annotations

import dataclasses
import difflib
import os
import re
from collections.abc import Sequence
from pathlib import Path

from ..debugger import session as debugger
from ..debugger.session import Frame
from ..platform.arguments import Argument
from .experiments import Experiments
from .stages import DUMP_HEADER, Divergence

_TOKEN = re.compile(r"[\w.+-]+|\S")
#: Aligning two lines takes quadratic time.
_MOST_TOKENS = 3000


@dataclasses.dataclass(frozen=True)
class Site:
    frame: Frame
    #: "takes", "makes" or "casts".
    action: str
    through: str
    #: Whether other bytes there change the value that differs, if that was tried.
    reaches: bool | None = None


def _is_changed(before: str, after: str, target: str) -> bool:
    """Whether `after` lacks the first word of `before` that `test` differs in."""
    old, new = _TOKEN.findall(before), _TOKEN.findall(after)
    at = len(os.path.commonprefix([old, _TOKEN.findall(target)]))
    if len(old) == len(new) or len(old) > _MOST_TOKENS:
        return old[at : at + 1] != new[at : at + 1]
    blocks = difflib.SequenceMatcher(None, old, new, False).get_matching_blocks()
    return not any(block.a <= at < block.a + block.size for block in blocks)


def _reaches(usual: Path, altered: Path, lines: tuple[str, str]) -> bool | None:
    before, after = (
        file.read_bytes().decode(errors="backslashreplace").split("\n")
        for file in (usual, altered)
    )
    if lines[0] not in before:
        return None
    if len(before) == len(after):
        return _is_changed(lines[0], after[before.index(lines[0])], lines[1])
    if lines[1] in after and lines[1] not in before:
        return True
    # The tool may have stopped short of that line.
    return False if lines[0] in after else None


def has_own_code(experiments: Experiments) -> bool:
    platform, invocations = (
        experiments.reference.platform,
        experiments.expected.invocations,
    )
    return not platform.emulator and any(
        debugger.has_own_code(platform, each) for each in invocations
    )


def find(
    experiments: Experiments,
    arguments: Sequence[Argument],
    divergence: Divergence,
    crash: Sequence[Frame],
) -> list[Site]:
    """The likeliest first. gdb watches the reference, which needs no emulator."""
    platform = experiments.reference.platform
    recording = experiments.reference.record_for_debugger(arguments)
    run = next(r for r in recording.invocations if debugger.has_own_code(platform, r))
    lines = None if crash else divergence.lines
    answers, folder = debugger.ask_about(
        recording,
        run,
        "raw_bytes.main",
        header=DUMP_HEADER.pattern,
        flag=divergence.pass_name,
        hint=divergence.pass_class,
        alters=bool(lines),
    )
    sites = {}
    for answer in answers:
        name = answer["through"].partition("(")[0].removeprefix("mlir::")
        site = Site(Frame(**answer["frame"]), answer["action"], name)
        reaches = None
        if lines and "altered" in answer:
            reaches = _reaches(folder / "output-0", folder / answer["altered"], lines)
        sites[site] = dataclasses.replace(site, reaches=reaches)
    functions = [frame.function for frame in crash if frame.is_own]

    def rank(site: Site) -> tuple[int, int, bool]:
        depth = [*functions, site.frame.function].index(site.frame.function)
        return depth, [True, None, False].index(site.reaches), site.action == "casts"

    # A line that takes bytes and casts them is listed once.
    by_line: dict[object, Site] = {}
    for site in sorted(sites.values(), key=lambda site: site.action == "casts"):
        key = (
            site.frame if site.action == "casts" or site.frame not in by_line else site
        )
        by_line.setdefault(key, site)
    return sorted(by_line.values(), key=rank)
