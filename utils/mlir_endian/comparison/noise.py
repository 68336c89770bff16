"""Takes out of a tool's output what says where it ran, and not what it computed.

Each kind of noise has a source, and is taken out only where that is known to be there.
"""

from __future__ import annotations

import dataclasses
import os
import re
from collections.abc import Callable, Sequence

from ..execution.recording import Invocation, Recording
from ..platform import programs
from ..platform.platforms import Platform


@dataclasses.dataclass(frozen=True)
class _Source:
    is_present: Callable[[Invocation, Platform], bool]
    pattern: bytes
    replacement: bytes | Callable[[re.Match[bytes]], bytes] = b""
    #: Whether it may be in a standard output that has no error stream merged into it.
    is_in_stdout: bool = False
    #: What each match has in it, if the pattern is slow to search for.
    sign: bytes = b""


def _option(pattern: str) -> Callable[[Invocation, Platform], bool]:
    return lambda invocation, _: any(
        re.fullmatch(pattern, each.name) and each.value not in ("0", "false")
        for each in invocation.arguments
    )


_SOURCES = (
    # LLVM's handler of crashes.
    _Source(
        lambda invocation, _: (invocation.status or 0) < 0,
        rb"(?s)(?:PLEASE submit a bug report|Stack dump:\n).*",
    ),
    _Source(
        lambda _, platform: bool(platform.emulator),
        rb"(?m)^qemu(?:-\w+)?: .*\n?",
        sign=b"qemu",
    ),
    # A JIT's support for perf.
    _Source(
        lambda _, platform: platform.triple.startswith("s390x"),
        rb"warning: failed to compute relocation: R_390_.*\n?",
    ),
    # The plugin's doubt about a blob, which the rest of the output settles. It may
    # follow a line that the tool has not finished.
    _Source(
        lambda _, platform: platform.byte_order == "big",
        rb"(?m)(?:within split at |^(?!.*within split at ))"
        rb".*warning: .*, so its bytes are .* the wrong order.*\n",
        sign=b"the wrong order",
    ),
    # A relinked tool has our options, and the reference's original does not.
    _Source(
        _option(r"h|help(-\w+)*"),
        rb"(?m)^  --endian-\S+ +- .*\n(?:    =.*\n)*",
        is_in_stdout=True,
    ),
    _Source(
        _option("log-actions-to"),
        rb"(?m)^\[thread [^\]\n]*\]",
        b"[thread]",
        is_in_stdout=True,
    ),
    _Source(
        lambda invocation, _: any(
            "runner_utils" in (a.value or "") for a in invocation.arguments
        ),
        rb"base@ = 0x[0-9a-f]+ rank = ",
        b"base@ = <address> rank = ",
        is_in_stdout=True,
    ),
    _Source(
        _option("mlir-timing|time-passes"),
        rb"(?m)^(?: +\d+\.\d{4} \( *(?:\d+\.\d|-?nan)%\))+"
        rb"|(?<=Total Execution Time: ).*"
        rb'|"duration": *[\d.]+, "percentage": *(?:[\d.]+|-?nan)',
        b"<time>",
    ),
    # A list of times is sorted by them.
    _Source(
        _option("mlir-timing-display|time-passes"),
        rb"(?m)(?:^.*<time>.*\n)+",
        lambda match: b"".join(sorted(match[0].splitlines(keepends=True))),
    ),
    _Source(
        lambda invocation, _: invocation.name.endswith("lsp-server"),
        rb"(?m)(?<=^[DEI]\[)\d\d:\d\d:\d\d\.\d{3}(?=\] )",
    ),
)

#: A program chooses such a name at random.
_TEMPORARY_NAME = re.compile(rb"<test>/tmp/[\w.-]+")


class Cleaner:
    """Cleans the results of one recording."""

    def __init__(self, recording: Recording) -> None:
        machine = recording.machine
        platform = self._platform = machine.platform
        names = dict.fromkeys(platform.tool_dirs, "<tools>")
        if platform.sysroot:
            names[platform.sysroot] = ""
        if prefix := platform.endian_prefix:
            names[prefix / "bin"] = names[prefix / "libexec/mlir-endian"] = "<tools>"
            names[prefix] = "<mlir-endian>"
        if platform.build_dir:
            names[platform.build_dir] = "<build>"
        for folder in filter(None, (platform.library_dir, machine.libraries)):
            names[folder] = "<libraries>"
        for invocation in recording.invocations:
            if file := machine.tools.get(invocation.name):
                names[file] = f"<tools>/{file.name}"
        names[machine.root] = names[recording.root] = "<platform>"
        names[machine.root.parent], names[recording.state] = "<run>", "<test>"
        pairs = {**{str(k): v for k, v in names.items()}, **recording.names}.items()
        self._names = sorted(
            ((os.fsencode(path), os.fsencode(name)) for path, name in pairs),
            key=lambda pair: -len(pair[0]),
        )

    def _paths(self, data: bytes) -> bytes:
        for path, name in self._names:
            data = data.replace(path, name)
        return _TEMPORARY_NAME.sub(b"<test>/tmp/<name>", data)

    def text(self, text: str) -> str:
        return os.fsdecode(self._paths(os.fsencode(text))) if "/" in text else text

    def output(
        self, data: bytes, runs: Sequence[Invocation], is_stdout: bool = False
    ) -> bytes:
        """`runs` are those that may have written `data`."""
        processor = programs.machine_of(self._platform)
        if data.startswith(b"\x7fELF") and data[4:6] + data[18:20] == processor:
            return b"<machine code for the platform itself>"
        for source in _SOURCES if data and b"\0" not in data else ():
            is_present = any(
                source.is_present(invocation, self._platform) for invocation in runs
            )
            may_be_here = source.is_in_stdout or not is_stdout
            if is_present and may_be_here and source.sign in data:
                data = re.sub(source.pattern, source.replacement, data)
        return self._paths(data)
