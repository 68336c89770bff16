"""The rule for skipping a test, each sentence of which is a function here.

1. Every RUN line is a plain pipeline, with no substitution but %s.
2. In it, known tools with known flags read the test, and known filters follow them.
3. Neither the test's conditions nor its lit configs mention the processor.

A test that meets all three is skipped if the scanner finds nothing in it.
"""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Iterator
from pathlib import Path

from . import findings, flags
from .declarations import Declarations
from .findings import Finding
from .run_lines import RunLine
from .toolset import Role, Tool, Toolset

_OTHER_SUBSTITUTION = re.compile(r"%(?!s\b)(?:\{[^{}\s]*\}|[/:]?[\w-]*)")
_STREAMS = ("-", "/dev/null")

_PROCESSORS = r"s390|systemz|sparc|\baix|\bzos|ppc|powerpc|x86.64"
_CONDITION = re.compile(
    rf"(XFAIL|UNSUPPORTED|REQUIRES):.*(?i:byteorder|endian|{_PROCESSORS})"
)
#: The exception is for MLIR's own config, which names a sanitizer's library so.
_QUESTION = re.compile(
    r"(?mi)^[^#\n]*?(byte_?order|(?:big|little).?endian|endianness|triple|uname"
    r"|\bmachine\b|\bprocessor\b|native_target|struct\.(?:un)?pack"
    rf"|(?:host|target)_(?:arch|cpu)(?!}}\.so)|{_PROCESSORS})"
)
#: A substitution whose pattern starts with no %, and so may change any command.
_REDEFINITION = re.compile(r"""\bsubstitutions\b[^'"\n]*\(\s*r?['"]([\w\\][^'"]*)""")
_MAIN_CONFIGS = ("lit.cfg.py", "lit.cfg")
_CONFIGS = ("lit.local.cfg.py", "lit.local.cfg", *_MAIN_CONFIGS)


def check_pipeline(line: RunLine) -> Iterator[Finding]:
    """Every RUN line is a plain pipeline, with no substitution but %s."""
    if syntax := line.shell_syntax:
        message = f"'{syntax}' makes this more than a plain pipeline"
        yield line.finding(findings.UNKNOWN_COMMAND, syntax, message)
    elif substitution := _OTHER_SUBSTITUTION.search(line.expanded):
        message = f"the substitution '{substitution[0]}' may stand for anything"
        yield line.finding(findings.UNKNOWN_COMMAND, substitution[0], message)


def check_commands(
    line: RunLine, toolset: Toolset, declared: Declarations
) -> Iterator[Finding]:
    """Known tools with known flags read the test, and known filters follow them."""
    last_filter = None
    for index, (word, *arguments) in enumerate(line.commands):
        tool = toolset.identify(word, declared)
        if tool.role is Role.TOOL:
            if last_filter:
                message = f"the input comes from '{last_filter}', and is in no file"
                yield line.finding(findings.GENERATED_INPUT, word, message)
            yield from _check_arguments(line, tool, arguments, declared)
        elif tool.role is Role.FILTER:
            last_filter = tool.name
            if index == 0 or _may_edit_test(tool, arguments):
                message = f"'{word}' does not only read what a known tool printed"
                yield line.finding(findings.UNKNOWN_COMMAND, word, message)
        elif tool.role is Role.RUNNER:
            yield line.finding(findings.RUNS_CODE, word, f"{tool.name} runs code")
        else:
            message = f"'{word}' is not a known tool, and may run code"
            yield line.finding(findings.UNKNOWN_TOOL, word, message)


def _may_edit_test(tool: Tool, arguments: list[str]) -> bool:
    """As `sed -i` and `tee` may. A project vouches for the filters that it declares."""
    names_test = any("%s" in argument for argument in arguments)
    return names_test and tool.is_upstream and tool.name != "FileCheck"


def _check_arguments(
    line: RunLine, tool: Tool, arguments: list[str], declared: Declarations
) -> Iterator[Finding]:
    options, files = flags.split(arguments)
    other_files = [file for file in files if file != "%s"]
    for name, value in options:
        for flag in flags.names(name, value):
            if doubt := declared.why_unknown(flag, tool.name, tool.mlir_version):
                yield line.finding(findings.UNKNOWN_FLAG, flag, doubt)
        if option := flags.odd_type(f"{name}={value}"):
            message = f"'{option}' may make constants of an odd width"
            yield line.finding(findings.UNKNOWN_FLAG, option, message)
        other_files += flags.paths(name, value, declared)
    for file in other_files:
        if file not in _STREAMS:
            message = f"'{file}' may be another file than the test"
            yield line.finding(findings.UNRESOLVED_PATH, file, message)


def check_processor(test: Path, text: str) -> Iterator[Finding]:
    """Neither the test's conditions nor its lit configs mention the processor."""
    for condition in _CONDITION.finditer(text):
        message = f"{condition[1]} depends on a byte order or a processor"
        yield Finding(findings.MARKER, condition.start(), message)
    for place, word in _search_configs(test, _QUESTION):
        message = f"{place} may ask which processor it runs on ('{word}')"
        yield Finding(findings.MARKER, text.index("RUN:"), message)


def check_unseen_substitutions(test: Path, line: RunLine) -> Iterator[Finding]:
    """Outside lit, a word that a config redefines is one more substitution."""
    for place, pattern in _search_configs(test, _REDEFINITION):
        message = f"{place} substitutes something for '{pattern}'"
        yield Finding(findings.UNKNOWN_COMMAND, line.offset, message)


def _search_configs(test: Path, pattern: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    """The place and text of the first match in each config, up to the suite's own."""
    for folder in Path(os.path.abspath(test)).parents:
        configs = [folder / name for name in _CONFIGS if os.path.isfile(folder / name)]
        for config in configs:
            if found := _search(config.read_bytes(), pattern):
                yield f"{config.name}:{found[0]}", found[1]
        if any(config.name in _MAIN_CONFIGS for config in configs):
            return


@functools.lru_cache
def _search(config: bytes, pattern: re.Pattern[str]) -> tuple[int, str] | None:
    """The line number and text of the first match. Many tests share each config."""
    text = config.decode("latin-1")
    match = pattern.search(text)
    return (text.count("\n", 0, match.start(1)) + 1, match[1]) if match else None
