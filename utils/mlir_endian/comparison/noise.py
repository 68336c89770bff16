"""Takes out of a tool's output what says where it ran, and not what it computed.

Each kind of noise has a source, and is taken out only where that is known to be there.
Times are left to `experiments`, except a benchmark's: it would not end on our clock.
"""

from __future__ import annotations

import dataclasses
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from ..execution.recording import BUILD_LINK, Invocation, Recording, SavedFile
from ..platform import programs
from ..platform.platforms import Platform
from .content import Content


@dataclasses.dataclass(frozen=True)
class _Source:
    is_present: Callable[[Invocation, Platform], bool]
    pattern: bytes
    replacement: bytes = b""
    #: Whether it may be in a standard output that has no error stream merged into it.
    is_in_stdout: bool = False
    #: What each match has in it, if the pattern is slow to search for.
    sign: bytes = b""

    def remove_from(self, content: Content) -> Content:
        pattern = re.compile(self.pattern)
        return content.replacing(pattern, lambda _: self.replacement, self.sign)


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
        rb".*warning: .*, so its bytes are .*\n",
        sign=b", so its bytes are ",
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
    # Google Benchmark's description of the machine, and its columns of times.
    _Source(
        lambda invocation, _: programs.uses_google_benchmark(Path(invocation.tool)),
        rb"(?m)^\d{4}-\d\d-\d\dT[\d:+-]+\n(?=Running )"
        rb"|^(Run on \(\d+ X |CPU Caches:|  L\d \w+ \d+ KiB|Load Average: ).*\n"
        rb"|( {1,256}[\d.e+]+ ([num]?s|%)){2} +\d+\b",
        is_in_stdout=True,
    ),
)

#: A program chooses such a name at random.
_TEMPORARY_NAME = re.compile(rb"<test>/tmp/[\w.-]+")


class Cleaner:
    """Cleans the outputs of one recording."""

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
            names[platform.build_dir] = names[recording.home / BUILD_LINK] = "<build>"
        for folder in filter(None, (platform.library_dir, machine.libraries)):
            names[folder] = "<libraries>"
        for invocation in recording.invocations:
            if file := machine.tools.get(invocation.name):
                names[file] = f"<tools>/{file.name}"
        names[machine.root] = names[recording.root] = "<platform>"
        names[machine.root.parent], names[recording.state] = "<run>", "<test>"
        spelled = {str(path): name for path, name in names.items()} | recording.names
        self._names = {os.fsencode(k): os.fsencode(v) for k, v in spelled.items()}

    def _without_paths(self, content: Content) -> Content:
        content = content.replacing_words(self._names)
        return content.replacing(_TEMPORARY_NAME, lambda _: b"<test>/tmp/<name>")

    def text(self, text: str) -> str:
        if "/" not in text:
            return text
        return os.fsdecode(bytes(self._without_paths(Content.of(os.fsencode(text)))))

    def content(
        self, file: SavedFile, writers: Sequence[Invocation], is_stdout: bool = False
    ) -> Content:
        """`writers` are the invocations that may have written to `file`."""
        content = Content(file.pieces)
        if not content.is_binary:
            for source in _SOURCES:
                is_present = any(source.is_present(w, self._platform) for w in writers)
                if is_present and (source.is_in_stdout or not is_stdout):
                    content = source.remove_from(content)
        return self._without_paths(content)
