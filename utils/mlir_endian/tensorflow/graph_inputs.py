"""Finds the graphs among a tool's inputs, and gives them typed values."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..platform.arguments import STDIN, Argument
from . import graph_reader
from .graph_reader import Diagnostic, Refused
from .stand_ins import StandIns

_BINARY_SUFFIXES = (".pb", ".meta", ".tflite")
_TEXT_SUFFIXES = (".pbtxt", ".textproto", ".txtpb", ".prototxt")
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1a]")
_DESCRIPTOR = re.compile(r"/(?:dev|proc/self)/fd/(\d+)")


def warn(place: str, message: str) -> None:
    os.write(2, os.fsencode(f"{place}: warning: {message}\n"))


class Retyper:
    """Gives the inputs of one command typed values, and reports what stays raw."""

    def __init__(self, reader: list[str], arguments: Sequence[Argument]) -> None:
        #: The names of the inputs that were graphs.
        self.graphs: list[str] = []
        self.saw_other = False
        self._reader = reader
        splits = [each.value for each in arguments if each.name == "split-input-file"]
        self._marker = os.fsencode(splits[-1] or "// -----") if splits else None

    def retype(self, data: bytes, name: str) -> bytes:
        results, lines = [], 0
        for chunk in data.split(self._marker) if self._marker else [data]:
            results.append(self._retype_chunk(chunk, name, lines))
            lines += chunk.count(b"\n")
        return (self._marker or b"").join(results)

    def _retype_chunk(self, chunk: bytes, name: str, lines_before: int) -> bytes:
        def report(about: Diagnostic, message: str) -> None:
            line = about.line and about.line + lines_before
            warn(f"{name}:{line}:{about.column}", f"mlir-endian: {message}")

        has_content = b"tensor_content" in chunk
        try:
            typed, notes = graph_reader.translate(
                self._reader, "--rewrite-tensor-content", chunk
            )
        except Refused as refusal:
            # The tool gets it as it is, since a test may want the tool's error.
            try:
                may_be_raw = bool(graph_reader.list_raw_tensors(self._reader, chunk)[0])
                is_graph = True
            except Refused as cause:
                is_graph = not cause.is_foreign
                may_be_raw = is_graph and name.endswith(_BINARY_SUFFIXES)
            if may_be_raw or (has_content and (is_graph or name.endswith(".pbtxt"))):
                report(refusal.error, f"all tensor_content stays as it is: {refusal}")
            self.graphs += [name] * is_graph
            self.saw_other |= not is_graph
            return chunk
        self.graphs.append(name)
        for note in notes if has_content else ():
            report(note, note.message)
        return typed


def _may_be_graph(file: str) -> bool:
    """Spares the reader the value of an option, which may be a large library."""
    with open(file, "rb") as stream:
        head = stream.read(4096)
        if _CONTROL_BYTE.search(head):
            return not head.startswith(b"\x7fELF")
        return b"tensor_content" in head + stream.read()


def _graph_files(folder: str, is_deep: bool) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(folders) if is_deep else []
        for file in (os.path.join(parent, name) for name in sorted(names)):
            if file.endswith(_BINARY_SUFFIXES + _TEXT_SUFFIXES) and _is_readable(file):
                yield file


def _is_readable(file: str) -> bool:
    return os.path.isfile(file) and os.access(file, os.R_OK)


def _is_read_end(pipe: str) -> bool | None:
    """Only a descriptor tells which way it goes."""
    if not (descriptor := _DESCRIPTOR.fullmatch(pipe)):
        return None
    import fcntl

    return fcntl.fcntl(int(descriptor[1]), fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY


class Inputs:
    """Replaces the paths of graphs in a command by those of typed copies."""

    def __init__(self, retyper: Retyper, stand_ins: StandIns) -> None:
        #: The positional arguments that hold a graph.
        self.main_graphs: list[Path] = []
        self._retyper, self._stand_ins = retyper, stand_ins
        self._positionals = 0

    def replace(self, argument: Argument) -> Argument:
        value = argument.value
        if not value or argument.is_output:
            return argument
        self._positionals += not argument.name
        graphs = len(self._retyper.graphs)
        paths = [value] if os.path.exists(value) else value.split(",")
        replaced = ",".join(self._replace_path(p, bool(argument.name)) for p in paths)
        if not argument.name and len(self._retyper.graphs) > graphs:
            self.main_graphs.append(Path(value))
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
        typed = self._retyper.retype(data, path)
        return path if typed == data else self._stand_ins.file(path, typed)

    def _replace_folder(self, folder: str, is_option: bool) -> str:
        contents = {}
        # An option may name a whole tree of sources.
        for file in filter(_may_be_graph, _graph_files(folder, not is_option)):
            data = Path(file).read_bytes()
            if (typed := self._retyper.retype(data, file)) != data:
                contents[Path(file).relative_to(folder)] = typed
        return self._stand_ins.folder(folder, contents) if contents else folder

    def _replace_pipe(self, pipe: str, is_option: bool) -> str:
        is_input = _is_read_end(pipe)
        # To read a pipe that the tool is meant to write would be to wait for ever.
        if is_input is None and (is_option or self._positionals > 1):
            warn(
                pipe,
                "mlir-endian: this pipe may be an output, so it is not read, and any "
                "tensor_content in it stays as it is",
            )
            return pipe
        if is_input is False:
            return pipe
        data = Path(pipe).read_bytes()
        return self._stand_ins.file(pipe, data and self._retyper.retype(data, pipe))
