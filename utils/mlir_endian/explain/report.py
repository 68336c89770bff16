"""Presents an explanation, as JSON for programs and as text for people."""

from __future__ import annotations

import dataclasses
import decimal
from collections.abc import Iterator
from typing import Any

from . import causes, values
from .explanation import Explanation
from .replay import TestSummary
from .sites import Site
from .suspects import Suspect

_ELEMENTS_SHOWN = 4
_SUSPECTS_SHOWN = 5
_SITES_SHOWN = 8
_EXCERPT = 100
_ACTIONS = {
    "takes": "takes bytes with {}",
    "makes": "makes bytes with {}",
    "casts": "reinterprets bytes with {}",
    "asks": "asks about the host with {}",
    "orders": "calls {} in an order that the compiler chooses",
}
_BOLD, _RED, _GREEN, _YELLOW = "1", "1;31", "1;32", "1;33"


def _decimal(number: values.Number) -> str:
    if isinstance(number, int) or not number.is_finite():
        return str(number)
    short = number.normalize(decimal.Context(prec=40))
    text = f"{short:f}" if -5 < short.adjusted() < 16 else f"{short:e}"
    return text if "." in text or "e" in text else f"{text}.0"


def _excerpts(reference: str, target: str) -> dict[str, str]:
    """Lines may hold megabytes, so this keeps the part around the difference."""
    start = max(0, values.first_difference(reference, target) - _EXCERPT // 2)
    end = start + _EXCERPT

    def cut(line: str) -> str:
        text = "".join(c if c.isprintable() else " " for c in line[start:end]).strip()
        if start > 0:
            text = f"...{text}"
        return f"{text}..." if len(line) > end else text

    return {"reference": cut(reference), "test": cut(target)}


def _advice(found: Explanation) -> str | None:
    if found.verdict == "unstable" and not found.varying:
        return "have the tool write to its standard output or to a file"
    if found.verdict == "unstable":
        return "make the output repeatable; --mlir-disable-threading may help"
    return found.diagnosis.advice


def _site(site: Site, record: dict[str, Any]) -> str:
    facts = [_ACTIONS[site.action].format(site.through)] if site.through else []
    if site.value:
        expression, reference, target = site.value
        facts.append(
            f"{expression} is {reference} on {record['reference']}, and {target} on "
            f"{record['platform']}"
        )
    if site.is_guilty:
        facts.append(
            f"with {record['platform']}'s values here, the same output follows"
        )
    elif site.reaches is not None:
        verb = "changes" if site.reaches else "does not account for"
        facts.append(f"altering the values here {verb} what differs")
    return "\n  ".join([str(site.frame), *facts])


def _suspect(suspect: Suspect) -> str:
    return ": ".join(filter(None, (suspect.place.location, suspect.text)))


def to_json(found: Explanation | TestSummary) -> dict[str, Any]:
    """The target is called "test" here, as in the reports that users have stored."""
    if isinstance(found, TestSummary):
        return dataclasses.asdict(found)
    divergence, diagnosis = found.divergence, found.diagnosis
    cause = diagnosis.cause
    frames = found.backtrace.frames if found.backtrace else {}
    elements = divergence.mismatch.elements[:_ELEMENTS_SHOWN] if divergence else ()
    return {
        # A test did differ, even if its command does not when it runs alone.
        "verdict": "different" if found.command else found.verdict,
        "platform": found.target.recording.machine.platform.name,
        "reference": found.reference.recording.machine.platform.name,
        "command": found.command,
        "status": {
            "reference": found.reference.status,
            "test": found.target.status,
        },
        "differing": found.differing,
        "varying": found.varying,
        "stage": divergence and divergence.stage,
        "pass": divergence and divergence.pass_name,
        "operation": divergence and divergence.place.operation,
        "location": divergence and divergence.place.location,
        "offset": divergence and divergence.mismatch.offset,
        "elements": [
            {
                "index": e.index,
                "reference": _decimal(e.reference),
                "test": _decimal(e.target),
            }
            for e in elements
        ],
        "lines": divergence and divergence.lines and _excerpts(*divergence.lines),
        "pattern": divergence and divergence.mismatch.pattern,
        "kind": cause and cause.kind.name,
        "cause": cause and cause.text,
        "ruled_out": diagnosis.ruled_out,
        "suspects": [
            {"kind": s.kind.name, "text": s.text, **dataclasses.asdict(s.place)}
            for s in diagnosis.suspects[:_SUSPECTS_SHOWN]
        ],
        "backtrace": [{"depth": n, **dataclasses.asdict(f)} for n, f in frames.items()],
        "source": [
            {
                **dataclasses.asdict(site.frame),
                "action": site.action,
                "through": site.through,
                "reaches": site.reaches,
                "guilty": site.is_guilty,
                "value": site.value
                and dict(
                    zip(("expression", "reference", "test"), map(str, site.value))
                ),
            }
            for site in found.sites
        ],
        "notes": found.notes,
        "advice": _advice(found),
        "plugin_repairs": diagnosis.plugin_repairs,
        "debug": found.debug,
        "reduced": None,
    }


def _rows(found: Explanation, record: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    """Each row is a label, a value and the value's colour."""
    sides = (
        ("reference", record["reference"], _GREEN),
        ("test", record["platform"], _RED),
    )
    stage = f"pass --{record['pass']}" if record["pass"] else record["stage"]
    if found.divergence and found.divergence.is_bytecode:
        stage += f" (bytecode, as {record['reference']} reads it)"
    diagnosis = found.diagnosis
    cause = record["cause"]
    is_repair = record["kind"] == causes.REPAIR.name
    if cause and is_repair:
        yield "cause", cause, _YELLOW
    yield "first stage", stage, _BOLD
    yield "operation", record["operation"], ""
    yield "location", record["location"], ""
    if found.reference.status != found.target.status:
        yield "exit", "", ""
        for output, (_, name, colour) in zip((found.reference, found.target), sides):
            yield f"  {name}", output.ending, colour
    if record["lines"] and (record["lines"]["test"] or found.target.status >= 0):
        yield "first line", "", ""
        for side, name, colour in sides:
            yield f"  {name}", record["lines"][side] or "(nothing)", colour
    if elements := record["elements"]:
        title = ", ".join(f"[{element['index']}]" for element in elements)
        if record["offset"] is not None:
            title += f" from byte {record['offset']}, read as little-endian"
        yield "elements", title, ""
        for side, name, colour in sides:
            yield f"  {name}", ", ".join(element[side] for element in elements), colour
    yield "pattern", record["pattern"], ""
    if found.backtrace:
        yield "backtrace", "\n".join(found.backtrace.lines), ""
    has_answer = cause or any(each.is_guilty for each in found.sites)
    if not is_repair:
        yield "cause", cause if has_answer else "none that diff can test", _YELLOW
    sites = [each for each in found.sites if not each.is_guilty]
    suspects = [_site(each, record) for each in sites[:_SITES_SHOWN]]
    suspects += map(_suspect, diagnosis.suspects[:_SUSPECTS_SHOWN])
    for label, items in (
        ("ruled out", [] if has_answer else diagnosis.ruled_out),
        ("guilty", [_site(each, record) for each in found.sites if each.is_guilty]),
        ("suspects", suspects),
        ("note", found.notes),
    ):
        if items:
            yield label, "\n".join(items), ""
    yield "what to do", record["advice"], ""


def _paint(text: str, code: str, colour: bool) -> str:
    return f"\x1b[{code}m{text}\x1b[0m" if colour and code else text


def _describe(found: Explanation, colour: bool) -> str:
    record = to_json(found)
    sides = f"{record['platform']} and {record['reference']}"
    doubts = list(found.gaps)
    if streams := ", ".join(found.varying):
        doubts.insert(
            0, f"{streams} varied between runs on {record['reference']} itself"
        )
    if found.verdict == "same":
        line = f"{_paint('same', _GREEN, colour)}: {sides} agree"
        if found.target.status:
            complaint = found.target.stderr.partition(b"\n")[0][:200]
            line += f", but each {found.target.ending}"
            line += f"\n  {complaint.decode(errors='replace')}"
        return line.rstrip()
    if found.verdict == "unstable":
        return (
            f"{_paint('unstable', _YELLOW, colour)}: {'; '.join(doubts)}, so it cannot "
            f"be compared\n  {record['advice']}"
        )
    where = ", ".join(found.differing)
    lines = [f"{_paint('different', _RED, colour)}: {sides} differ in {where}"]
    rows = [row for row in _rows(found, record) if row[1] is not None]
    if doubts:
        rows.append(("not compared", "; ".join(doubts), ""))
    width = max(len(label) for label, _, _ in rows) + 1
    for label, value, code in rows:
        value = value.replace("\n", "\n" + " " * (width + 3))
        lines.append(f"  {label + ':':{width}} {_paint(value, code, colour)}".rstrip())
    return "\n".join(lines)


def to_text(found: Explanation | TestSummary, *, colour: bool) -> str:
    if isinstance(found, TestSummary):
        text = f"{found.verdict}: {found.cause}"
        return f"{text}\n  what to do: {found.advice}" if found.advice else text
    text = _describe(found, colour)
    if found.command:
        text = f"The first command of the test that differs:\n  {found.command}\n{text}"
    return f"{text}\nTo debug it:\n  {found.debug}" if found.debug else text
