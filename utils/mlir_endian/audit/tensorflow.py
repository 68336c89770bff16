"""Finds raw tensors in TensorFlow's text protos, binary protos and TFLite models."""

from __future__ import annotations

import dataclasses
import functools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import UserError
from ..execution import tools
from ..platform import platforms
from ..tensorflow import reader
from ..tensorflow.reader import RawTensor
from . import findings
from .findings import DamagedError, Finding

#: A text that has none of these has no raw tensor, TensorFlow's or ONNX's.
_WORTH_READING = re.compile(
    r"tensor_content|\b(raw_data|data_type|ir_version|op_type|model_checkpoint_path)\s*:"
    r'|"ir(Version|_version)"'
)


@functools.cache
def _find_reader() -> tuple[str, ...] | None:
    try:
        return tools.find_graph_reader(platforms.load("native"))
    except UserError:
        return None


class NotUnderstood(Exception):
    """There is no reader, or the file or a part of it is not in its schemas."""


class Foreign(NotUnderstood):
    """The file is of a format that the reader can name, but does not read."""


def _read(data: bytes | Path) -> list[RawTensor]:
    if (translator := _find_reader()) is None:
        raise NotUnderstood(
            "TensorFlow's formats are not understood without a build of "
            "endian-translate; run 'mlir-endian setup native'"
        )
    try:
        tensors, warnings = reader.list_raw_tensors(translator, data)
    except UserError as error:
        raise NotUnderstood(str(error)) from None
    except reader.Refused as refusal:
        line = f"line {refusal.error.line}: " if refusal.error.line else ""
        if refusal.is_misfit:
            # The reader's own error would describe a format that the file is not of.
            raise Foreign("this is of an unknown format, or is damaged") from None
        kind = Foreign if refusal.is_foreign else DamagedError
        raise kind(f"{line}{refusal}") from None
    # What the reader passed over may hold tensors.
    if warnings and not tensors:
        raise NotUnderstood(warnings[0].message)
    return tensors


def scan_text(text: str) -> list[Finding]:
    """`text` has one character for each byte."""
    return scan_proto(text.encode("latin-1")) if _WORTH_READING.search(text) else []


def scan_proto(data: bytes | Path) -> list[Finding]:
    """Given a path, the reader also knows a checkpoint's data, by its name."""
    return [
        Finding(
            findings.TENSOR_CONTENT,
            tensor.offset,
            f"tensor_content of {tensor.dtype} is read in host order",
        )
        for tensor in _read(data)
    ]


def scan_tflite(data: bytes) -> list[Finding]:
    return [
        Finding(
            findings.TFLITE_BUFFER,
            tensor.offset,
            f"the {tensor.dtype} buffer of tensor {tensor.name!r} is read in host "
            "order",
        )
        for tensor in _read(data)
    ]


def _raw_lines(data: bytes) -> set[int] | None:
    """The lines whose content has no typed values, or None for all."""
    if (translator := _find_reader()) is None:
        return None
    try:
        _, notes = reader.rewrite(translator, data)
    except (UserError, reader.Refused):
        return None
    return {note.line for note in notes if note.severity == "remark"}


def route(found: Iterable[Finding], data: bytes, is_text: bool) -> Iterator[Finding]:
    """The findings of a file that TensorFlow's tools get."""
    raw_lines = functools.cache(_raw_lines)
    # All of a binary file is on line 0.
    line, counted = (1 if is_text else 0), 0
    for finding in sorted(found, key=lambda finding: finding.offset):
        kind = finding.kind
        if kind is findings.TFLITE_BUFFER:
            kind = findings.RAW_BUFFER
        elif kind is findings.TENSOR_CONTENT:
            kind = findings.RAW_CONTENT
            if is_text:
                line += data.count(b"\n", counted, finding.offset)
                counted = finding.offset
            if (lines := raw_lines(data)) is not None and line not in lines:
                kind = findings.TYPED_CONTENT
        yield dataclasses.replace(finding, kind=kind)
