"""Checks that two runs of a suite gave the same verdicts and outputs."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Callable, Iterable
from pathlib import Path

#: Some tests change their output in only one run of ten.
_MOST_REPEATS = 60


@dataclasses.dataclass(frozen=True)
class Outcome:
    verdict: str
    #: For each command line, a digest of what it wrote.
    outputs: dict[str, str]


Run = dict[str, Outcome]


def read_run(report: Path) -> Run:
    """Reads what lit wrote for `--output`, under `-Dendian_digests=1`."""
    return {
        test["name"]: Outcome(test["code"], test.get("metrics", {}).get("outputs", {}))
        for test in json.loads(report.read_text(encoding="utf-8"))["tests"]
    }


def _changed_commands(first: Outcome, second: Outcome) -> set[str]:
    """Commands that name a random file are compared as one, with an empty name."""
    shared = first.outputs.keys() & second.outputs.keys()
    ours, theirs = (
        sorted(digest for command, digest in run.items() if command not in shared)
        for run in (first.outputs, second.outputs)
    )
    changed = {c for c in shared if first.outputs[c] != second.outputs[c]}
    return changed if ours == theirs else changed | {""}


def find_differences(
    first: Run, second: Run, run_reference: Callable[[Iterable[str]], Run]
) -> tuple[set[str], set[str]]:
    """The tests that differ, and those that differ only where the reference varies.

    `run_reference` runs the tests that it is given once more.
    """
    differing = first.keys() ^ second.keys()
    suspects: dict[str, set[str]] = {}
    for name in first.keys() & second.keys():
        if first[name].verdict != second[name].verdict:
            differing.add(name)
        elif commands := _changed_commands(first[name], second[name]):
            suspects[name] = commands

    unstable = set(suspects)
    baseline = run_reference(suspects) if suspects else {}
    for _ in range(_MOST_REPEATS):
        if not suspects:
            break
        again = run_reference(suspects)
        for name in list(suspects):
            suspects[name] -= _changed_commands(baseline[name], again[name])
            if not suspects[name]:
                del suspects[name]
    return differing | suspects.keys(), unstable - suspects.keys()
