"""Reads a test's lit directives: the flags it passes and the files it reads."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from . import findings
from .constants import DEFAULT_HEX_THRESHOLD
from .findings import Finding

# lit takes a keyword anywhere in a line, whatever the file's comments look like.
_DIRECTIVE = re.compile(r"(RUN|DEFINE|XFAIL|UNSUPPORTED|REQUIRES):([^\n\r]*)")
_KEYWORDS = ("RUN:", "DEFINE:", "XFAIL:", "UNSUPPORTED:", "REQUIRES:")
_BIG_ENDIAN_FEATURE = re.compile(r"byteorder|endian|s390|systemz|sparc|aix|zos", re.I)
_QUOTED = re.compile(r"\"[^\"]*\"|'[^']*'")
_COMMAND = re.compile(
    r"(?:^|[|;&])\s*(?:(?:not|env|--crash|\w+=\S*|%\{\w+\}\s*=)\s+)*([^\s|;&]+)", re.M
)
#: Commands that cannot run the code under test. Any other may.
_STATIC_TOOL = re.compile(
    r".*(?:[-_](?:opt|translate|tblgen|pdll|reduce|query|lsp-server)|FileCheck)"
    r"|cat|cd|cmp|count|cp|diff|echo|grep|head|mkdir|rm|sed|sort|split-file|tail|tee"
    r"|true|\d"
)
_FILE = re.compile(
    r"""(["'])%/?([Sps])\b([^"'%=,]*)\1|%/?([Sps])\b["']?([^\s"'|;,)}<>]*)"""
)
_THRESHOLD = re.compile(
    r"-mlir-print-elementsattrs-with-hex-if-larger[=\s]+(-?\d{1,18})"
)


def _flag(names: str) -> re.Pattern[str]:
    """Matches a flag, or a pass in a pipeline, unless it is turned off."""
    return re.compile(
        rf"(?<![^\s\"'(,=])-{{0,2}}({names})(?![\w./-])(?!=(?:0|false|False|FALSE)\b)"
    )


_FLAGS = (
    (_flag("emit-bytecode"), findings.BYTECODE, "writes constants in host order"),
    (
        _flag(
            "serialize-spirv|convert-gpu-launch-to-vulkan-launch"
            "|test-vulkan-runner-pipeline|mlir-vulkan-runner"
        ),
        findings.SPIRV_BINARY,
        "writes a SPIR-V binary in host order",
    ),
    (
        _flag("deserialize-spirv"),
        findings.SPIRV_BINARY,
        "reads a SPIR-V binary in host order",
    ),
    (
        _flag("mlir-to-tflite-flatbuffer|mlir-to-graphdef"),
        findings.MODEL_EXPORT,
        "writes tensors in host order",
    ),
    (
        _flag(r"[\w-]*emulate-narrow-(?:int|type)"),
        findings.BITCAST,
        "packs narrow lanes with vector.bitcast",
    ),
)
_FLAG_HINT = re.compile(r"bytecode|spirv|vulkan|mlir-to-[tg]|narrow|to-binary")
_TO_BINARY = _flag("gpu-module-to-binary")
_SPIRV_TARGET = re.compile(r"#spirv\s*[.<]\s*target_env")
_SPIRV_GPU_MODULE = re.compile(
    r"^[ \t]*(gpu\.module)[^\n/]*\[\s*#spirv\.target_env", re.M
)


class RunLines:
    def __init__(self, text: str) -> None:
        starts = sorted(
            match.start()
            for keyword in _KEYWORDS
            if keyword in text
            for match in re.finditer(keyword, text)
        )
        directives: list[re.Match[str]] = []
        for start in starts:
            if not directives or start > directives[-1].end():
                directives += filter(None, [_DIRECTIVE.match(text, start)])
        self._commands = [m for m in directives if m[1] in ("RUN", "DEFINE")]
        self._conditions = [m for m in directives if m[1] not in ("RUN", "DEFINE")]
        script = "\n".join(match[2].strip() for match in self._commands)
        self._script = script.replace("\\\n", " ")

    @property
    def is_test(self) -> bool:
        return bool(self._commands)

    @property
    def may_execute(self) -> bool:
        """Whether the file's code may be run, rather than just transformed."""
        commands = _COMMAND.findall(_QUOTED.sub("_", self._script))
        return not commands or not all(
            _STATIC_TOOL.fullmatch(command) or f"{command} =" in self._script
            for command in commands
        )

    @property
    def hex_threshold(self) -> int:
        """The fewest elements that some command prints as hex, or -1."""
        limits: list[int] = []
        for line in self._script.splitlines() or [""]:
            given = _THRESHOLD.findall(line)
            limits += map(int, given or [DEFAULT_HEX_THRESHOLD])
        return min((limit for limit in limits if limit >= 0), default=-1)

    def _search(self, pattern: re.Pattern[str]) -> Iterator[tuple[int, re.Match[str]]]:
        for command in self._commands:
            for match in pattern.finditer(command[2]):
                yield command.start(2) + match.start(), match

    def scan(self, text: str) -> Iterator[Finding]:
        if not self.is_test and "#spirv" in text:
            # Any command may get this file, and such a target has only one use.
            for match in _SPIRV_GPU_MODULE.finditer(text):
                message = "this module's SPIR-V binary is written in host order"
                yield Finding(findings.SPIRV_BINARY, match.start(1), message)
        if not _FLAG_HINT.search(self._script):
            return
        for pattern, kind, effect in _FLAGS:
            for offset, match in self._search(pattern):
                yield Finding(kind, offset, f"{match[1]} {effect}")
        for offset, match in self._search(_TO_BINARY):
            if "spirv-attach-target" in self._script or _SPIRV_TARGET.search(text):
                message = f"{match[1]} writes a SPIR-V binary in host order"
                yield Finding(findings.SPIRV_BINARY, offset, message)

    def markers(self) -> Iterator[Finding]:
        for condition in self._conditions:
            if _BIG_ENDIAN_FEATURE.search(condition[2]):
                message = (
                    f"{condition[1]} singles out a byte order or a big-endian host"
                )
                yield Finding(findings.MARKER, condition.start(), message)

    def inputs(self, test: Path) -> Iterator[tuple[int, Path]]:
        """The other files that commands name, as in %S/Inputs/model.mlirbc."""
        for offset, match in self._search(_FILE):
            base, rest = match[2] or match[4], match[3] or match[5]
            if not rest:
                continue
            path = Path(f"{test if base == 's' else test.parent}{rest}")
            if os.path.isfile(path):
                yield offset, path
            elif os.path.isdir(path):
                # As a transform library is loaded.
                yield from ((offset, file) for file in sorted(path.glob("*.mlir*")))
            elif "*" in path.name:
                files = sorted(path.parent.glob(re.sub(r"\*+", "*", path.name)))
                yield from ((offset, file) for file in files)
