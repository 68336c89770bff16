"""Says what ran, in lit's summary and in its JSON and JUnit reports."""

from __future__ import annotations

import collections
import json
import re
from collections.abc import Mapping, Sized
from typing import Any
from xml.etree import ElementTree

import lit.Test

from ..platform import locations
from . import records
from .verdict import DIVERGED, KNOWN, STALE, UNSTABLE

_UNEXECUTED = (lit.Test.EXCLUDED, lit.Test.SKIPPED)

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

_DOCS = locations.SOURCE_ROOT / "docs" / "reference"

#: A field of `ResultRecord`, the title of the list of such tests, and the advice.
_LISTS = (
    (
        "host_python",
        "Python Ran With This Machine's Byte Order",
        "The platform has no Python that can run these tests. To see what it lacks, "
        "add\n--platform-python.",
    ),
    (
        "needs_repairs",
        "Right Only With the Repairs",
        "Tools that are built without mlir-endian get these wrong. To ship the "
        "repairs, link\nMLIREndian::MLIREndian and call registerEndian; see "
        f"{_DOCS / 'library.md'}.",
    ),
)


def label(test: Any) -> str:
    return " (cached)" if records.of_result(test.result).cached else ""


def _counts(tests: list[Any]) -> dict[str, int]:
    results = [records.of_result(test.result) for test in tests]
    return {
        "ran_platform_tools": sum(each.ran_tools for each in results),
        "compared": sum(each.compared for each in results),
        "cached": sum(each.cached for each in results),
        "host_python": sum(each.host_python for each in results),
        "needs_repairs": sum(each.needs_repairs for each in results),
    }


def _targets(tests: list[Any]) -> str:
    configs = (records.of_config(test.config) for test in tests)
    return ", ".join(sorted({each.target.platform.name for each in configs}))


def _references(tests: list[Any]) -> str:
    machines = (records.of_config(test.config).reference for test in tests)
    return ", ".join(sorted({each.platform.name for each in machines if each}))


def _count_of_tests(count: int) -> str:
    return "1 test" if count == 1 else f"{count} tests"


def _print_reasons(tests: list[Any]) -> None:
    for code in (KNOWN, UNSTABLE, STALE):
        if listed := [test for test in tests if test.result.code is code]:
            print(f"\n{code.label}:")
        for test in listed:
            reason = records.of_result(test.result).reason
            print(f"  {test.getFullName()}: {reason[:300]}")
    if diverged := [test for test in tests if test.result.code is DIVERGED]:
        commands = (records.of_result(test.result).advice for test in diverged)
        print("\nTo see why:", *commands, sep="\n  ")
    for field, title, advice in _LISTS:
        if listed := [t for t in tests if getattr(records.of_result(t.result), field)]:
            print(f"\n{title}:", *(test.getFullName() for test in listed), sep="\n  ")
            print(advice)


def _print_blob_orders(tests: list[Any]) -> None:
    needs: dict[str, dict[str, list[str]]] = collections.defaultdict(dict)
    for test in tests:
        for tool, order in records.of_result(test.result).blob_orders.items():
            needs[tool].setdefault(order, []).append(test.getFullName())
    if not needs:
        return
    print("\nOrder of Blobs in Memory:")
    for tool, orders in sorted(needs.items()):
        both = " both orders, so no one setting is right:" if len(orders) > 1 else ""
        uses = (
            f"{order} for {_count_of_tests(len(names))}, such as {names[0]}"
            for order, names in sorted(orders.items())
        )
        print(f"  {tool} needed{both} {'; and '.join(uses)}")
    print(
        "Outside the harness, these stop until --endian-blob-memory or their code "
        f"gives the order;\nsee {_DOCS / 'byte-order.md'}."
    )


def _why_it_shows_nothing(tests: list[Any], counts: dict[str, int]) -> str:
    if not counts["ran_platform_tools"]:
        return (
            f"no test ran a tool of {_targets(tests)}, so it is untested.\n"
            "For your own tools, name their build, such as out/s390x."
        )
    if _references(tests) and not counts["compared"]:
        return "no test was compared. -v or -a shows each one's reason."
    for config in (records.of_config(test.config) for test in tests):
        target = config.target.platform
        if config.reference and config.reference.platform.file == target.file:
            return (
                f"{target.name} was compared with itself.\n"
                "Add --platform s390x, or name the tests of the s390x build."
            )
    return ""


class Additions:
    """What we add to each of lit's accounts of a run."""

    def __init__(self, not_sensitive: Sized, left_out: Mapping[str, int]) -> None:
        """Both are those of the `Discovery`, which has yet to fill them."""
        self._not_sensitive, self._left_out = not_sensitive, left_out

    def _totals(self, tests: list[Any]) -> dict[str, object]:
        left_out = len(self._not_sensitive) + sum(self._left_out.values())
        return {"platform": _targets(tests), **_counts(tests), "left_out": left_out}

    def print_summary(self, tests: list[Any]) -> None:
        tests = sorted(tests, key=lit.Test.Test.getFullName)
        _print_reasons(tests)
        _print_blob_orders(tests)
        counts = _counts(tests)
        selected = sum(test.result.code not in _UNEXECUTED for test in tests)
        line = f"{counts['ran_platform_tools']} of {selected} tests "
        line += f"ran tools of {_targets(tests)}"
        if references := _references(tests):
            line += f", and {counts['compared']} were compared with {references}"
        print(f"\n{line}.")
        for reason, count in self._left_out.items():
            print(f"Left out {reason}: {count}.")
        if self._not_sensitive:
            left_out = _count_of_tests(len(self._not_sensitive))
            print(f"--only-sensitive left out {left_out} that audit found portable.")
        if counts["cached"]:
            print(f"{counts['cached']} verdicts are cached from an earlier run.")
        if warning := _why_it_shows_nothing(tests, counts):
            lines = f"WARNING: {warning}".splitlines()
            rule = "*" * max(map(len, lines))
            print(rule, *lines, rule, sep="\n")

    def edit_json(self, text: str, tests: list[Any]) -> str:
        report = json.loads(text)
        report["endian"] = self._totals(tests)
        by_name = {test.getFullName(): test for test in tests}
        for entry in report["tests"]:
            if test := by_name.get(entry["name"]):
                record = records.of_result(test.result)
                entry["endian"] = {k: bool(v) for k, v in _counts([test]).items()}
                entry["endian"]["reason"] = record.reason
                entry["endian"]["blob_orders"] = record.blob_orders
        return json.dumps(report, indent=2, sort_keys=True) + "\n"

    def edit_junit(self, text: str, tests: list[Any]) -> str:
        """`tests` are in the report's order."""
        root = ElementTree.fromstring(_NOT_IN_XML.sub("?", text).encode())
        remaining = iter(tests)
        for suite in root.iter("testsuite"):
            cases = list(zip(suite.findall("testcase"), remaining))
            properties = ElementTree.Element("properties")
            for name, value in self._totals([test for _, test in cases]).items():
                attributes = {"name": f"endian.{name}", "value": str(value)}
                ElementTree.SubElement(properties, "property", attributes)
            suite.insert(0, properties)
            for case, test in cases:
                if note := _junit_note(test):
                    ElementTree.SubElement(case, "system-out").text = note
        body = ElementTree.tostring(root, encoding="us-ascii").decode()
        return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}\n'


def _junit_note(test: Any) -> str:
    """JUnit has no verdicts but a pass, a failure and a skip."""
    record = records.of_result(test.result)
    reasons = [title for field, title, _ in _LISTS if getattr(record, field)]
    if record.reason:
        reasons.insert(0, record.reason)
    if not reasons and not record.cached:
        return ""
    note = f"{test.result.code.name}{label(test)}: {'; '.join(reasons)}"
    return _NOT_IN_XML.sub("?", note.removesuffix(": "))
