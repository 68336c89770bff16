"""Finds the operations that are declared sensitive, or of which nothing is known."""

from __future__ import annotations

import re
from collections.abc import Iterator

from . import findings, flags
from .declarations import Declarations
from .findings import Finding
from .syntax import Source

#: An operation, or a dialect's type or attribute. A name before `=` is a key.
_NAME = re.compile(
    r'(?<![\w$.%@^"#!-])(?:[#!]?([A-Za-z_][\w$]*\.[A-Za-z_][\w$.]*)(?![\w$.]|\s*=)'
    r'|"([\w$]+\.[\w$.-]+)"\s*\(|[#!]([A-Za-z_][\w$]*)<)'
)
_APPLIED_PASS = re.compile(r'apply_registered_pass\s*"([\w-]+)"')


def scan(
    source: Source,
    declared: Declarations,
    passes_unknown_ops: bool,
    version: int | None,
) -> Iterator[Finding]:
    """With `passes_unknown_ops`, no tool has code for a dialect that is not known."""
    if not passes_unknown_ops or declared.has_any("sensitive op"):
        yield from _operations(source, declared, passes_unknown_ops)
    for use in _APPLIED_PASS.finditer(source.code):
        if found := flags.sensitive(use[1], declared):
            kind, message = found
            yield Finding(kind, use.start(1), message)
        elif doubt := declared.why_unknown(use[1], "the tool", version):
            yield Finding(findings.UNKNOWN_FLAG, use.start(1), doubt)


def _operations(
    source: Source, declared: Declarations, passes_unknown_ops: bool
) -> Iterator[Finding]:
    seen, dialects = set(), set()
    for use in _NAME.finditer(source.code):
        name = use[1] or use[2] or f"{use[3]}."
        if name in seen:
            continue
        if entry := declared.find("sensitive op", name):
            yield Finding(findings.DECLARED, use.start(), entry.describe(name))
            continue
        seen.add(name)
        dialect = name.partition(".")[0]
        if passes_unknown_ops or dialect in dialects or declared.knows("op", name):
            continue
        dialects.add(dialect)
        message = f"nothing is known of '{name.rstrip('.')}'"
        yield Finding(findings.UNKNOWN_OP, use.start(), message)
