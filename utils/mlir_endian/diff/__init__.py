"""Runs one command on two platforms and explains the first difference."""

from __future__ import annotations

import dataclasses
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from ..audit.findings import Repair
from ..errors import UserError
from ..platforms import Platform
from . import causes
from .invocation import Invocation
from .listing import Place
from .runner import Result, ToolRunner
from .stages import Divergence, Investigation

_STATUS = "exit status"
#: Some output varies only now and then, so a difference earns more repeats.
_EXTRA_REPEATS = 8
_EXTRA_SECONDS = 3


@dataclasses.dataclass
class Comparison:
    #: "same", "different" or "unstable".
    verdict: str
    reference: Result
    test: Result
    #: The names of streams, in each case, or "exit status".
    differing: list[str]
    unstable: list[str]
    divergence: Divergence | None = None
    cause: causes.Cause | None = None
    #: After a stock run: whether the platforms agree once the plugin is loaded.
    plugin_repairs: bool | None = None


def _differing(a: Result, b: Result) -> list[str]:
    names = {**a.streams, **b.streams}
    streams = [name for name in names if a.streams.get(name) != b.streams.get(name)]
    return streams + [_STATUS] * (a.status != b.status)


def _name_on_both(tool: str, platforms: Sequence[Platform]) -> str:
    """A path into one platform's tools stands for the same tool on the other."""
    folder = Path(tool).absolute().parent.resolve()
    folders = (d.resolve() for platform in platforms for d in platform.tool_dirs)
    return Path(tool).name if folder in folders and Path(tool).is_file() else tool


def _measure(reference: ToolRunner, test: ToolRunner) -> Comparison:
    arguments = reference.invocation.arguments
    expected = reference.run(arguments)
    if expected.usage_error:
        raise UserError(expected.usage_error)
    varying = set(_differing(expected, reference.run(arguments)))
    actual = test.run(arguments)
    differing = _differing(expected, actual)
    deadline = time.monotonic() + _EXTRA_SECONDS
    for _ in range(_EXTRA_REPEATS):
        if varying.issuperset(differing) or time.monotonic() > deadline:
            break
        varying.update(_differing(expected, reference.run(arguments)))
    differing = [name for name in differing if name not in varying]
    verdict = "different" if differing else "unstable" if varying else "same"
    return Comparison(verdict, expected, actual, differing, sorted(varying))


def _plugin_repairs(test: ToolRunner, tool: str, stock: Comparison) -> bool | None:
    try:
        repaired = ToolRunner(test.platform, tool, test.invocation, stock=False)
        result = repaired.run(test.invocation.arguments)
    except UserError:
        return None
    return set(stock.unstable).issuperset(_differing(stock.reference, result))


def compare(
    platforms: tuple[Platform, Platform],
    tool: str,
    words: Sequence[str],
    *,
    stock: bool,
) -> Comparison:
    """`platforms` are the reference, then the one under test."""
    tool = _name_on_both(tool, platforms)
    with tempfile.TemporaryDirectory(prefix="mlir-endian-diff-") as scratch:
        invocation = Invocation(words, Path(scratch))
        reference, test = (
            ToolRunner(p, tool, invocation, stock=stock) for p in platforms
        )
        comparison = _measure(reference, test)
        if comparison.verdict != "different":
            return comparison

        # When one side fails, its complaint says more than the output it lacks.
        names = comparison.differing
        name = "stderr" if {"stderr", _STATUS} <= set(names) else names[0]
        divergence = Investigation(reference, test).find(
            comparison.reference.streams.get(name, b""),
            comparison.test.streams.get(name, b""),
        )
        executes = test.tool.endswith("runner")
        cause = causes.explain(divergence, invocation, executes=executes, stock=stock)
        divergence.place = Place(
            divergence.place.operation or cause.place.operation,
            divergence.place.location or cause.place.location,
        )
        comparison.divergence, comparison.cause = divergence, cause
        if stock and (cause.kind is None or cause.kind.repair is Repair.PLUGIN):
            comparison.plugin_repairs = _plugin_repairs(test, tool, comparison)
        return comparison
