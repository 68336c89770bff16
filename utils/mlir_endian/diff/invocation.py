"""A tool's arguments, taken apart far enough to run them many times harmlessly."""

from __future__ import annotations

import dataclasses
import os
import re
import shlex
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..errors import UserError

#: Options that name a file or folder to write.
OUTPUT_OPTIONS = (
    "o",
    "log-actions-to",
    "mlir-generate-reproducer",
    "mlir-pass-pipeline-crash-reproducer",
    "mlir-print-ir-tree-dir",
    "object-filename",
    "profile-actions-to",
    "remarks-output-file",
)
#: Options whose value may be the next word. Any other takes it after "=".
_TAKES_VALUE = re.compile(
    "|".join(OUTPUT_OPTIONS)
    + r"|e|p|pass-pipeline|entry-point-result|shared-libs|irdl-file|load-\w+-plugin"
    r"|emit-bytecode-version|mlir-debug-counter|mlir-print-ir-(after|before)"
    r"|mlir-[\w-]+-if-larger"
)
_STREAMS = ("-", "/dev/stdout", "/dev/stderr", os.devnull)
_STDIN = ("-", "/dev/stdin", "/dev/fd/0")
_SNAPSHOT = re.compile(r"(snapshot-op-locations\b[^}]*?filename=)([^\s}]+)")


@dataclasses.dataclass(frozen=True)
class Argument:
    #: The option's name without dashes, or "" for a positional argument.
    name: str
    value: str | None
    words: tuple[str, ...]

    def with_value(self, value: str) -> Argument:
        word = f"--{self.name}={value}" if self.name else value
        return Argument(self.name, value, (word,))


def _expand_response_files(words: Sequence[str]) -> Iterator[str]:
    for word in words:
        if word.startswith("@") and os.path.isfile(word[1:]):
            try:
                yield from shlex.split(Path(word[1:]).read_text(encoding="utf-8-sig"))
            except ValueError as error:
                raise UserError(f"{word[1:]}: {error}") from None
        else:
            yield word


def _parse(words: Iterator[str]) -> Iterator[Argument]:
    for word in words:
        name, equals, value = word.lstrip("-").partition("=")
        if word == "--":
            yield Argument("--", None, (word,))
            yield from (Argument("", rest, (rest,)) for rest in words)
        elif word == "-" or not word.startswith("-"):
            yield Argument("", word, (word,))
        elif equals:
            yield Argument(name, value, (word,))
        elif _TAKES_VALUE.fullmatch(name) and (after := next(words, None)) is not None:
            yield Argument(name, after, (word, after))
        else:
            yield Argument(name, None, (word,))


class Invocation:
    """Arguments whose outputs go to a scratch folder and whose input can be reread."""

    def __init__(self, words: Sequence[str], scratch: Path) -> None:
        self.output_dir = scratch / "out"
        self.stdin_copy = scratch / "stdin"
        self.scratch = scratch
        #: For each file in `output_dir`, the name that the user gave it.
        self.output_names: dict[str, str] = {}
        self.arguments = [
            self._make_repeatable(argument, index)
            for index, argument in enumerate(_parse(_expand_response_files(words)))
        ]
        if self.has("dump-object-file") and not self.has("object-filename"):
            self.arguments[:0] = _parse(iter([f"--object-filename={os.devnull}"]))
        positionals = [a.value or "" for a in self.arguments if not a.name]
        files = [word for word in positionals if os.path.isfile(word)]
        self.reads_stdin = not files or any(word in _STDIN for word in positionals)
        self.input = self.stdin_copy if self.reads_stdin else Path(files[0])

    def _redirect(self, path: str) -> str:
        name = f"{len(self.output_names)}{Path(path).suffix}"
        self.output_names[name] = path
        return str(self.output_dir / name)

    def _make_repeatable(self, argument: Argument, index: int) -> Argument:
        name, value = argument.name, argument.value
        if not value or value in _STREAMS or value in _STDIN:
            return argument
        if name == "object-filename":
            # Machine code differs by design.
            return argument.with_value(os.devnull)
        if name in OUTPUT_OPTIONS:
            return argument.with_value(self._redirect(value))
        if not name and Path(value).is_fifo():
            copy = self.scratch / f"pipe-{index}"
            with open(value, "rb") as source, copy.open("wb") as target:
                shutil.copyfileobj(source, target)
            return argument.with_value(str(copy))
        if _SNAPSHOT.search(whole := f"{name}={value}"):
            whole = _SNAPSHOT.sub(lambda m: m[1] + self._redirect(m[2]), whole)
            return argument.with_value(whole.partition("=")[2])
        return argument

    def has(self, pattern: str) -> bool:
        return bool(self.matching(pattern))

    def matching(self, pattern: str) -> list[Argument]:
        return [a for a in self.arguments if re.fullmatch(pattern, a.name)]

    def without(self, pattern: str) -> list[Argument]:
        return [a for a in self.arguments if not re.fullmatch(pattern, a.name)]


def options(*words: str) -> list[Argument]:
    return list(_parse(iter(words)))
