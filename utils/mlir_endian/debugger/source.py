"""Reads C and C++ just well enough to know which lines to watch, and what they name."""

from __future__ import annotations

import dataclasses
import functools
import re
from collections.abc import Iterable
from pathlib import Path

_MOST_FILES = 24
_MOST_LINES = 800
#: A line of a file that has no sign counts as this far from one.
_FAR = 40

_NOT_CODE = re.compile(
    r"""(?sm)//[^\n]*|/\*.*?\*/|^[ \t]*#[^\n]*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)'"""
)
_PARENTHESES = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
_POINTER_CAST = r"\(\s*[A-Za-z_][\w: ]*[*&][\s*]*\)"
_ACCESS = re.compile(
    rf"""(?<![\w.:])(?<!->)(?=(
        (?:\*\s*)? (?:{_POINTER_CAST}\s*&?)*
        (?:\w+_cast\s*<[^<>]*>{_PARENTHESES} | [A-Za-z_]\w*\b | {_PARENTHESES})
        (?:\[(?:[^][]|\[[^][]*\])*\] | \.(?:data|front)\(\) | (?:\.|->)\w+\b(?!\())*
    ))""",
    re.X,
)
_ENDS_IN_OPERAND = re.compile(r"(?<!\breturn)(?<!\belse)(?<!\bcase)(?<=[\w\]])\s*$")
_SIDE_EFFECT = re.compile(r"=|\+\+|--")
_RECORD = re.compile(r"\bunion\b[^;{}()]*\{((?:[^{}]|\{[^{}]*\})*)\}")
_MEMBER = re.compile(r"(\w+)\s*(?:\[[^]]*\]\s*)*[;,]")
_BIT_FIELD = re.compile(r"(\w+)\s*:\s*\d+\s*[;,]")
_CALL_WITH_ARGUMENTS = re.compile(r"(\w+)(?<!_cast)(?:<[^<>]*>)?\(\s*[^\s)]")

#: What a line does, as a pattern whose match names the means, or with that name.
_SIGNS = (
    ("asks", r"\b(get(Process|DefaultTarget)Triple|getHostCPU\w+|detectHost)\b", None),
    ("casts", r"\b(reinterpret_cast|bit_cast|mem(cpy|move|cmp)|fwrite|fread)\b", None),
    (
        "casts",
        _POINTER_CAST + r"\s*[&\w(]|static_cast<[^<>]*\*>",
        "a cast of a pointer",
    ),
    ("takes", r"\b(getRawData|get(Mutable)?Data|StoreIntToMemory)\b", None),
    ("makes", r"\b(getFromRawBuffer|LoadIntFromMemory)\b", None),
)


@dataclasses.dataclass(frozen=True)
class Access:
    """An expression that names memory, and has no side effect."""

    text: str
    #: "assigned", "addressed" (it follows `&`) or "read".
    role: str


@functools.cache
def _code(file: str) -> str:
    """With each comment, string and directive blanked, and no line moved."""

    def blank(match: re.Match[str]) -> str:
        start = '""' if match[0][0] in "\"'" else " "
        return start + "\n" * match[0].count("\n")

    try:
        return _NOT_CODE.sub(blank, Path(file).read_text("utf-8-sig", "replace"))
    except OSError:
        return ""


@functools.cache
def _lines(file: str) -> list[str]:
    return _code(file).split("\n")


def _statement(file: str, line: int) -> str:
    """The line, and the following ones while it has a parenthesis open."""
    text = ""
    for each in _lines(file)[line - 1 : line + 11]:
        text += f" {each.strip()}"
        if text.count("(") <= text.count(")") or text.endswith("{"):
            break
    return text


@functools.cache
def accesses(file: str, line: int) -> list[Access]:
    statement = _statement(file, line)
    found: dict[str, Access] = {}
    for match in _ACCESS.finditer(statement):
        text = match[1]
        before, after = statement[: match.start()], statement[match.end(1) :].lstrip()
        # After an operand comes a product, a call's arguments or a declared name.
        is_declared = bool(_ENDS_IN_OPERAND.search(before))
        if is_declared and (text[0] in "*(" or not re.match(r"[=({]|:(?!:)", after)):
            continue
        is_type_or_call = not is_declared and re.match(r"[\w(]|::", after)
        is_grouping = re.fullmatch(_PARENTHESES, text)
        if is_type_or_call or is_grouping or _SIDE_EFFECT.search(text):
            continue
        if is_declared or re.match("=(?!=)", after):
            role = "assigned"
        else:
            role = "addressed" if re.search(r"(?<!&)&$", before) else "read"
        found.setdefault(text, Access(text, role))
    return list(found.values())


def _sibling_calls(statement: str) -> list[str]:
    """The functions that several arguments of one call call, with arguments."""
    for match in re.finditer(rf"(?<=[\w>])(?=({_PARENTHESES}))", statement):
        flat = re.sub(_PARENTHESES, lambda m: m[0].replace(",", ""), match[1][1:-1])
        calls = filter(None, map(_CALL_WITH_ARGUMENTS.search, flat.split(",")))
        if len(names := [call[1] for call in calls]) > 1:
            return names
    return []


class Sources:
    """The files of a program, of which a header may declare what another uses."""

    def __init__(self, files: Iterable[str], *, seeks_calls: bool) -> None:
        """With `seeks_calls`, the order of evaluating arguments is of interest too."""
        self._files, self._seeks_calls = sorted(files), seeks_calls
        self._signs = [(a, re.compile(pattern), name) for a, pattern, name in _SIGNS]
        code = "\n".join(map(_code, self._files))
        unions = _MEMBER.findall(" ".join(_RECORD.findall(code)))
        for name, members in (
            ("a union", unions),
            ("a bit-field", _BIT_FIELD.findall(code)),
        ):
            if members:
                pattern = rf"(\.|->)({'|'.join(set(members))})\b(?!\()"
                self._signs.append(("casts", re.compile(pattern), name))

    def sign(self, file: str, line: int) -> tuple[str, str] | None:
        """What a line does that may depend on the processor, and by what means."""
        statement = _statement(file, line)
        if self._seeks_calls and (names := _sibling_calls(statement)):
            return "orders", " and ".join(names)
        for action, pattern, name in self._signs:
            if match := pattern.search(statement):
                return action, name or match[0]
        return None

    def lines_to_watch(self, hints: Iterable[str]) -> list[tuple[str, int]]:
        """Those nearest to a sign, above all in the files that mention a hint."""
        hints = [each for each in hints if each]

        def is_hinted(file: str) -> bool:
            return any(each in _code(file) for each in hints)

        def has_sign(file: str) -> bool:
            return any(pattern.search(_code(file)) for _, pattern, _ in self._signs)

        files = sorted(self._files, key=lambda f: (not is_hinted(f), not has_sign(f)))
        ranked = []
        for file in files[:_MOST_FILES]:
            numbers = [n for n, text in enumerate(_lines(file), 1) if text.strip()]
            signs = [number for number in numbers if self.sign(file, number)]
            handicap = 0 if is_hinted(file) else _FAR // 2
            for number in numbers:
                distance = min([_FAR, *(abs(number - each) for each in signs)])
                ranked.append((distance + handicap, file, number))
        return [(file, number) for _, file, number in sorted(ranked)[:_MOST_LINES]]
