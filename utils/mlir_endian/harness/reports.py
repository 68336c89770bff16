"""Says what ran, in lit's summary and in its JSON and JUnit reports."""

from __future__ import annotations

import json
from typing import Any
from xml.etree import ElementTree

import lit.Test

from ..platform import locations, platforms
from ..platform.platforms import Platform
from .verdicts import DIVERGED, KNOWN, STALE, UNSTABLE, facts_of

_UNEXECUTED = (lit.Test.EXCLUDED, lit.Test.SKIPPED)

#: A fact about a test, the title of the list of such tests, and what follows from it.
_LISTS = (
    (
        "host_python",
        "Python Ran With This Machine's Byte Order",
        "These tests did not check their Python code on the platform.\n"
        "To do so, add --platform-python.",
    ),
    (
        "needs_repairs",
        "Right Only With the Repairs",
        "Tools that are built without mlir-endian get these wrong. To ship the "
        "repairs, link\nMLIREndian::MLIREndian and call registerEndian; see "
        f"{locations.SOURCE_ROOT / 'docs/reference/library.md'}.",
    ),
)


def _counts(tests: list[Any]) -> dict[str, int]:
    facts = [facts_of(test.result) for test in tests]
    return {
        "ran_platform_tools": sum(each.ran_tools for each in facts),
        "compared": sum(each.compared for each in facts),
        "cached": sum(each.cached for each in facts),
        "host_python": sum(each.host_python for each in facts),
        "needs_repairs": sum(each.needs_repairs for each in facts),
    }


def _platforms(tests: list[Any]) -> str:
    return ", ".join(sorted({test.config.endian_platform.name for test in tests}))


def _totals(tests: list[Any], left_out: int) -> dict[str, object]:
    return {"platform": _platforms(tests), **_counts(tests), "left_out": left_out}


def label(test: Any) -> str:
    return " (cached)" * facts_of(test.result).cached


def _references(tests: list[Any]) -> list[Platform]:
    names = {test.config.endian_settings.reference for test in tests}
    return [platforms.load(name) for name in sorted(names - {None})]


def _why_it_shows_nothing(
    tests: list[Any], counts: dict[str, int], references: list[Platform]
) -> str:
    if not counts["ran_platform_tools"]:
        return (
            f"no test ran a tool of {_platforms(tests)}, so it is untested.\n"
            "For your own tools, name their build's tests, such as out/s390x/test."
        )
    if references and not counts["compared"]:
        return "no test was compared. -v or -a shows each one's reason."
    for reference in references:
        if any(test.config.endian_platform.file == reference.file for test in tests):
            return (
                f"{reference.name} was compared with itself.\n"
                "Add --platform s390x, or name the tests of the s390x build."
            )
    return ""


def print_summary(left_out: int, tests: list[Any]) -> None:
    for code in (KNOWN, UNSTABLE, STALE, DIVERGED):
        listed = [test for test in tests if test.result.code is code]
        if listed:
            print("\nTo see why:" if code is DIVERGED else f"\n{code.label}:")
        for test in sorted(listed, key=lit.Test.Test.getFullName):
            facts = facts_of(test.result)
            reason = f"{test.getFullName()}: {facts.reason[:300]}"
            print(f"  {facts.advice if code is DIVERGED else reason}")

    for fact, title, advice in _LISTS:
        names = [t.getFullName() for t in tests if getattr(facts_of(t.result), fact)]
        if names:
            print(f"\n{title}:", *sorted(names), sep="\n  ")
            print(advice)

    counts, platform = _counts(tests), _platforms(tests)
    selected = sum(test.result.code not in _UNEXECUTED for test in tests)
    line = f"{counts['ran_platform_tools']} of {selected} tests ran tools of {platform}"
    if references := _references(tests):
        names = [each.name for each in references]
        line += f", and {counts['compared']} were compared with {', '.join(names)}"
    print(f"\n{line}.")
    if left_out:
        what = "1 test" if left_out == 1 else f"{left_out} tests"
        print(f"--only-sensitive left out {what} that audit found portable.")
    if counts["cached"]:
        print(f"{counts['cached']} verdicts are cached from an earlier run.")
    if warning := _why_it_shows_nothing(tests, counts, references):
        lines = f"WARNING: {warning}".splitlines()
        rule = "*" * max(map(len, lines))
        print(rule, *lines, rule, sep="\n")


def edit_json(left_out: int, text: str, tests: list[Any]) -> str:
    report = json.loads(text)
    report["endian"] = _totals(tests, left_out)
    by_name = {test.getFullName(): test for test in tests}
    for entry in report["tests"]:
        if test := by_name.get(entry["name"]):
            entry["endian"] = {k: bool(v) for k, v in _counts([test]).items()}
            entry["endian"]["reason"] = facts_of(test.result).reason
    return json.dumps(report, indent=2, sort_keys=True) + "\n"


def edit_junit(left_out: int, text: str, tests: list[Any]) -> str:
    """`tests` are in the report's order."""
    root = ElementTree.fromstring(text.encode())
    remaining = iter(tests)
    for suite in root.iter("testsuite"):
        cases = list(zip(suite.findall("testcase"), remaining))
        own = [test for _, test in cases]
        properties = ElementTree.Element("properties")
        for name, value in _totals(own, left_out).items():
            attributes = {"name": f"endian.{name}", "value": str(value)}
            ElementTree.SubElement(properties, "property", attributes)
        suite.insert(0, properties)
        for case, test in cases:
            # JUnit has no verdicts but a pass, a failure and a skip.
            facts = facts_of(test.result)
            notes = [title for fact, title, _ in _LISTS if getattr(facts, fact)]
            if (reason := "; ".join(filter(None, [facts.reason, *notes]))) or label(
                test
            ):
                said = f"{test.result.code.name}{label(test)}: {reason}".rstrip(": ")
                said = "".join(c if c.isprintable() else " " for c in said)
                ElementTree.SubElement(case, "system-out").text = said
    body = ElementTree.tostring(root, encoding="us-ascii").decode()
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}\n'
