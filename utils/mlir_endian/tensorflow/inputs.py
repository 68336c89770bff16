"""Finds the graphs among a tool's inputs, and gives them typed values."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..platform.arguments import STDIN, Argument
from . import reader
from .copies import Copies
from .reader import Diagnostic, Refused

_BINARY_SUFFIXES = (".pb", ".meta", ".tflite")
_TEXT_SUFFIXES = (".pbtxt", ".textproto", ".txtpb", ".prototxt")
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1a]")
_DESCRIPTOR = re.compile(r"/(?:dev|proc/self)/fd/(\d+)")


def warn(place: str, message: str) -> None:
    os.write(2, os.fsencode(f"{place}: warning: mlir-endian: {message}\n"))


class Rewriter:
    """Replaces raw bytes by typed values in the inputs of one command."""

    def __init__(self, translator: list[str], arguments: Sequence[Argument]) -> None:
        #: The names of the inputs that were graphs, and of those that were not.
        self.graphs: list[str] = []
        self.other_inputs: list[str] = []
        #: The names of the inputs that may still have raw bytes.
        self.raw_inputs: list[str] = []
        self._translator = translator
        self._split_marker = None
        for argument in arguments:
            if argument.name == "split-input-file":
                self._split_marker = os.fsencode(argument.value or "// -----")

    def rewrite(self, data: bytes, name: str) -> bytes:
        if not data:
            return data
        if self._split_marker is None:
            return self._rewrite_chunk(data, name, lines_before=0)
        results, lines_before = [], 0
        for chunk in data.split(self._split_marker):
            results.append(self._rewrite_chunk(chunk, name, lines_before))
            lines_before += chunk.count(b"\n")
        return self._split_marker.join(results)

    def _rewrite_chunk(self, chunk: bytes, name: str, lines_before: int) -> bytes:
        def report_raw(diagnostic: Diagnostic, message: str) -> None:
            line = diagnostic.line + lines_before if diagnostic.line else 0
            warn(f"{name}:{line}:{diagnostic.column}", message)
            self.raw_inputs.append(name)

        try:
            typed, diagnostics = reader.rewrite(self._translator, chunk)
        except Refused as refusal:
            # The tool gets it as it is, since a test may want the tool's error.
            if refusal.is_foreign and not name.endswith(".pbtxt"):
                self.other_inputs.append(name)
                return chunk
            self.graphs.append(name)
            if self._may_have_raw_bytes(chunk, name):
                message = f"all raw tensors stay as they are: {refusal}"
                report_raw(refusal.error, message)
            return chunk
        self.graphs.append(name)
        # A remark names content that stays, which matters if it has a byte order.
        remarks = [each for each in diagnostics if each.severity == "remark"]
        if remarks and reader.list_raw_tensors(self._translator, typed)[0]:
            for remark in remarks:
                report_raw(remark, remark.message)
        return typed

    def _may_have_raw_bytes(self, chunk: bytes, name: str) -> bool:
        """For a graph that cannot be rewritten."""
        if b"tensor_content" in chunk:
            return True
        try:
            return bool(reader.list_raw_tensors(self._translator, chunk)[0])
        except Refused:
            return name.endswith(_BINARY_SUFFIXES)


def _may_be_graph(file: str) -> bool:
    """A quick test, so that a large library or data file is not read as a graph."""
    with open(file, "rb") as stream:
        head = stream.read(4096)
        if _CONTROL_BYTE.search(head):
            return not head.startswith(b"\x7fELF")
        return b"tensor_content" in head + stream.read()


def _graph_files(folder: str, *, recursive: bool) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(folders) if recursive else []
        for name in sorted(names):
            file = os.path.join(parent, name)
            has_suffix = name.endswith(_BINARY_SUFFIXES + _TEXT_SUFFIXES)
            if has_suffix and _is_readable(file) and _may_be_graph(file):
                yield file


def _is_readable(file: str) -> bool:
    return os.path.isfile(file) and os.access(file, os.R_OK)


def _is_read_end(descriptor: int) -> bool:
    import fcntl  # Windows lacks it.

    return fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY


class PathReplacer:
    """Replaces the paths of graphs in a command by those of rewritten copies."""

    def __init__(self, rewriter: Rewriter, copies: Copies) -> None:
        #: The positional arguments that hold a graph.
        self.positional_graphs: list[Path] = []
        self._rewriter = rewriter
        self._copies = copies
        self._positional_count = 0

    def replace(self, argument: Argument) -> Argument:
        value = argument.value
        if not value or argument.is_output:
            return argument
        is_option = bool(argument.name)
        if not is_option:
            self._positional_count += 1
        graphs_before = len(self._rewriter.graphs)
        paths = [value] if os.path.exists(value) else value.split(",")
        replaced = ",".join(self._replace_path(path, is_option) for path in paths)
        if not is_option and len(self._rewriter.graphs) > graphs_before:
            self.positional_graphs.append(Path(value))
        return argument.with_value(replaced)

    def _replace_path(self, path: str, is_option: bool) -> str:
        if path in STDIN or not os.path.exists(path):
            return path
        if os.path.isdir(path):
            return self._replace_folder(path, is_option)
        if Path(path).is_fifo():
            return self._replace_pipe(path, is_option)
        if not _is_readable(path) or (is_option and not _may_be_graph(path)):
            return path
        data = Path(path).read_bytes()
        typed = self._rewriter.rewrite(data, path)
        return path if typed == data else self._copies.add_file(path, typed)

    def _replace_folder(self, folder: str, is_option: bool) -> str:
        contents = {}
        # An option may name a whole tree of sources.
        for file in _graph_files(folder, recursive=not is_option):
            data = Path(file).read_bytes()
            typed = self._rewriter.rewrite(data, file)
            if typed != data:
                contents[Path(file).relative_to(folder)] = typed
        return self._copies.add_folder(folder, contents) if contents else folder

    def _replace_pipe(self, pipe: str, is_option: bool) -> str:
        # Reading a pipe that the tool is meant to write would block for ever.
        if descriptor := _DESCRIPTOR.fullmatch(pipe):
            if not _is_read_end(int(descriptor[1])):
                return pipe
        elif is_option or self._positional_count > 1:
            warn(
                pipe,
                "this pipe may be an output, so it is not read; give an input as the "
                "first positional argument, and an output with -o",
            )
            self._rewriter.raw_inputs.append(pipe)
            return pipe
        typed = self._rewriter.rewrite(Path(pipe).read_bytes(), pipe)
        return self._copies.add_file(pipe, typed)
