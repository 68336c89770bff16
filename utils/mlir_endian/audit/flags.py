"""Judges the flags and passes that a test gives its tools."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ..platform import arguments
from . import findings
from .constants import DEFAULT_HEX_THRESHOLD
from .declarations import Declarations
from .findings import Finding
from .run_lines import RunLine
from .syntax import Type

#: A flag or a pass, wherever it stands in a line.
_MENTION = re.compile(r"(?<![^\s(,={])-{0,2}(\w[\w.-]*)(?![\w./-])")
_NO_BYTECODE = re.compile(r"-emit-bytecode=(?:0|false|False|FALSE)\b")
_QUOTING = re.compile(r"""["'\\]""")
_PIPELINE_TOKEN = re.compile(
    r"""[{}]|"[^"]*"|'[^']*'|(?P<name>[^\s,(){}"']+)(?P<nests>\s*\()?"""
)
_INNER_PIPELINE = re.compile(r"""pipelines?=(?:"([^"]*)"|'([^']*)'|\{?(\S*))""")
_TYPE_OPTION = re.compile(r"(?:width|bits|supported)=(\d{1,8})\b|\b(tf32|f80|f128)\b")
_VALUE_PART = re.compile(r"""[^\s,=(){}"']+""")
_LOOKS_LIKE_PATH = re.compile(r"[/%]|\.mlir(bc)?$")
_SUFFIX = re.compile(r"\.[A-Za-z]\w*$")
_PATH_OPTION = re.compile(r"""(?:^o|file|filename|paths?|dir)=([^\s,(){}"']+)""")
_SPIRV_TARGET = re.compile(r"#spirv\s*[.<]\s*target_env")
_SPIRV_GPU_MODULE = re.compile(
    r"^[ \t]*(gpu\.module)[^\n/]*\[\s*#spirv\.target_env", re.M
)

_WRITES_SPIRV = (findings.SPIRV_BINARY, "writes a SPIR-V binary in host order")
_WRITES_MODEL = (findings.MODEL_EXPORT, "writes tensors in host order")
_EMULATES = (findings.BITCAST, "packs narrow lanes with vector.bitcast")
_SENSITIVE = {
    "emit-bytecode": (findings.BYTECODE, "writes constants in host order"),
    "serialize-spirv": _WRITES_SPIRV,
    "convert-gpu-launch-to-vulkan-launch": _WRITES_SPIRV,
    "test-vulkan-runner-pipeline": _WRITES_SPIRV,
    "mlir-vulkan-runner": _WRITES_SPIRV,
    "deserialize-spirv": (findings.SPIRV_BINARY, "reads a SPIR-V binary in host order"),
    "mlir-to-tflite-flatbuffer": _WRITES_MODEL,
    "mlir-to-graphdef": _WRITES_MODEL,
}


def _effect(name: str, targets_spirv: bool) -> tuple[findings.Kind, str] | None:
    if name.endswith(("emulate-narrow-int", "emulate-narrow-type")):
        return _EMULATES
    if name == "gpu-module-to-binary" and targets_spirv:
        return _WRITES_SPIRV
    return _SENSITIVE.get(name)


def sensitive(
    name: str, declared: Declarations, targets_spirv: bool = False
) -> tuple[findings.Kind, str] | None:
    """The kind of finding that a flag or pass is, and its message."""
    if entry := declared.find("sensitive flag", name):
        return findings.DECLARED, entry.describe(name)
    effect = _effect(name, targets_spirv)
    if effect is None:
        return None
    kind, action = effect
    return kind, f"{name} {action}"


def scan_spirv_modules(text: str) -> Iterator[Finding]:
    """For a file that any command may get, since such a target has only one use."""
    if "#spirv" in text:
        for match in _SPIRV_GPU_MODULE.finditer(text):
            message = "this module's SPIR-V binary is written in host order"
            yield Finding(findings.SPIRV_BINARY, match.start(1), message)


def scan(
    lines: Sequence[RunLine], text: str, declared: Declarations
) -> Iterator[Finding]:
    """The sensitive flags, even in lines that are not understood."""
    targets_spirv = bool(_SPIRV_TARGET.search(text)) or any(
        "spirv-attach-target" in line.expanded for line in lines
    )
    for line in lines:
        words = _NO_BYTECODE.sub("", _QUOTING.sub("", line.expanded))
        for name in dict.fromkeys(_MENTION.findall(words)):
            if found := sensitive(name, declared, targets_spirv):
                kind, message = found
                yield line.finding(kind, name, message)


def split(words: Sequence[str]) -> tuple[list[tuple[str, str]], list[str]]:
    """Each flag's name and value, and the other arguments."""
    parsed = arguments.parse(words)
    flags = [(a.name, a.value or "") for a in parsed if a.name.strip("-")]
    return flags, [a.words[0] for a in parsed if not a.name.strip("-")]


def _passes(pipeline: str) -> Iterator[str]:
    """Leaves out options, and the operations that passes are nested in."""
    depth = 0
    for token in _PIPELINE_TOKEN.finditer(pipeline):
        if token[0] == "{":
            depth += 1
        elif token[0] == "}":
            depth -= 1
        elif depth == 0 and token["name"] and not token["nests"]:
            yield token["name"]


def names(name: str, value: str) -> Iterator[str]:
    """A flag's own name, and those of the passes in its value."""
    yield name
    if name in ("p", "pass-pipeline"):
        yield from _passes(value)
    for inner in _INNER_PIPELINE.findall(value):
        yield from _passes("".join(inner))


def paths(name: str, value: str, declared: Declarations) -> Iterator[str]:
    """The parts of a flag's value that may name a file."""
    entry = declared.find("understood flag", name)
    # Upstream's flags have dots in the names of operations only.
    dots_may_be_suffixes = entry and not entry.is_upstream
    for part in _VALUE_PART.findall(value):
        has_suffix = _SUFFIX.search(part) and not declared.knows("op", part)
        if _LOOKS_LIKE_PATH.search(part) or (dots_may_be_suffixes and has_suffix):
            yield part
    yield from _PATH_OPTION.findall(f"{name}={value}")


def odd_type(value: str) -> str | None:
    """An option that has a pass make a type that stock MLIR mishandles."""
    for option in _TYPE_OPTION.finditer(value):
        if option[2] or Type("", int(option[1])).is_odd_width:
            return option[0]
    return None


def hex_threshold(flags: Sequence[tuple[str, str]]) -> int:
    """The most elements that a command prints as a list, or -1 for any number."""
    value = dict(flags).get("mlir-print-elementsattrs-with-hex-if-larger")
    if value is None:
        return DEFAULT_HEX_THRESHOLD
    return int(value) if re.fullmatch(r"-?\d{1,18}", value) else 0
