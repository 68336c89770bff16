"""Finds raw tensors in TensorFlow's text protos, binary protos and TFLite models."""

from __future__ import annotations

import dataclasses
import re
import struct
from collections.abc import Iterator

from . import findings
from .findings import DamagedError, Finding
from .syntax import without_escapes

#: The values of tensorflow.DataType whose components take more than one byte.
_WIDE_DTYPES = {
    1: "DT_FLOAT",
    2: "DT_DOUBLE",
    3: "DT_INT32",
    5: "DT_INT16",
    8: "DT_COMPLEX64",
    9: "DT_INT64",
    13: "DT_QINT32",
    14: "DT_BFLOAT16",
    15: "DT_QINT16",
    16: "DT_QUINT16",
    17: "DT_UINT16",
    18: "DT_COMPLEX128",
    19: "DT_HALF",
    22: "DT_UINT32",
    23: "DT_UINT64",
}
#: The same for tflite.TensorType. Strings start with a table of int32.
_WIDE_TFLITE_TYPES = {
    0: "FLOAT32",
    1: "FLOAT16",
    2: "INT32",
    4: "INT64",
    5: "STRING",
    7: "INT16",
    8: "COMPLEX64",
    10: "FLOAT64",
    11: "COMPLEX128",
    12: "UINT64",
    15: "UINT32",
    16: "UINT16",
    18: "BFLOAT16",
}
_MAX_NESTING = 100

_GAP = r"(?:\s|#[^\n]*\n)*"
_TEXT_TOKEN = re.compile(
    r"""(?:#|//)[^\n]*|"[^"\n]*"|'[^'\n]*'"""
    rf"|(?P<open>[{{<])|(?P<close>[}}>])|\bdtype{_GAP}:{_GAP}(?P<dtype>\w+)"
    rf"""|\b(?P<content>tensor_content){_GAP}:(?!(?:{_GAP}(?:""|''))+{_GAP}[^"'\s#])"""
)


class NotUnderstood(Exception):
    pass


def _content(offset: int, dtype: str) -> Finding:
    message = f"tensor_content of {dtype} is read in host order"
    return Finding(findings.TENSOR_CONTENT, offset, message)


@dataclasses.dataclass
class _TextMessage:
    dtype: str = ""
    content: int | None = None


def scan_text(text: str) -> Iterator[Finding]:
    if "tensor_content" not in text:
        return
    messages = [_TextMessage()]
    stack = messages[:]
    for token in _TEXT_TOKEN.finditer(without_escapes(text)):
        if token["open"]:
            stack.append(_TextMessage())
        elif token["close"] and len(stack) > 1:
            stack.pop()
        elif token["dtype"]:
            stack[-1].dtype = token["dtype"]
        elif token["content"]:
            stack[-1].content = token.start()
            if len(stack) > 1:
                messages.append(stack[-1])
    names = {str(number): name for number, name in _WIDE_DTYPES.items()}
    for message in messages:
        dtype = names.get(message.dtype, message.dtype)
        if message.content is not None and dtype in names.values():
            yield _content(message.content, dtype)


def _varint(data: bytes, offset: int, end: int) -> tuple[int, int]:
    value = 0
    for index in range(offset, min(end, offset + 10)):
        value |= (data[index] & 0x7F) << 7 * (index - offset)
        if data[index] < 0x80:
            return value, index + 1
    raise DamagedError(f"the protobuf number at byte {offset} is cut short")


def _fields(data: bytes, offset: int, end: int) -> Iterator[tuple[int, int | range]]:
    """A message's fields: a varint's value, or the extent of a string or message."""
    while offset < end:
        start = offset
        key, offset = _varint(data, offset, end)
        number, wire_type = divmod(key, 8)
        if number == 0 or wire_type not in (0, 1, 2, 5):
            raise DamagedError(f"byte {start} does not start a protobuf field")
        if wire_type in (1, 5):
            offset += 8 if wire_type == 1 else 4
        else:
            value, offset = _varint(data, offset, end)
            extent = range(offset, offset + value * (wire_type == 2))
            offset = extent.stop
            if offset <= end:
                yield number, extent if wire_type == 2 else value
        if offset > end:
            raise DamagedError(f"the protobuf field at byte {start} is cut short")


def scan_proto(data: bytes) -> list[Finding]:
    """Tells tensors by their fields, so that any message may hold them."""
    found = []
    # A TensorProto is the root, an attribute's field 8 or a variant's field 3.
    pending = [(range(len(data)), True, 0)]
    while pending:
        extent, may_be_tensor, depth = pending.pop()
        try:
            fields = list(_fields(data, extent.start, extent.stop))
        except DamagedError:
            if depth == 0:
                raise
            continue  # A string rather than a message.
        last = dict(fields)
        dtype, content = last.get(1), last.get(4)
        if may_be_tensor and isinstance(dtype, int) and isinstance(content, range):
            if content and dtype in _WIDE_DTYPES:
                found.append(_content(content.start, _WIDE_DTYPES[dtype]))
        elif depth < _MAX_NESTING:
            pending += [
                (value, number in (3, 8), depth + 1)
                for number, value in fields
                if isinstance(value, range) and len(value) > 4
            ]
    return found


@dataclasses.dataclass(frozen=True)
class _Table:
    """A table of a FlatBuffer. Fields go by their position in the schema."""

    data: bytes
    offset: int

    def _read(self, format: str, offset: int) -> int:
        if not 0 <= offset <= len(self.data) - struct.calcsize(format):
            raise DamagedError(f"the TFLite model points outside itself, to {offset}")
        return int(struct.unpack_from(format, self.data, offset)[0])

    def _field(self, index: int) -> int | None:
        layout = self.offset - self._read("<i", self.offset)
        slot = 4 + 2 * index
        distance = slot < self._read("<H", layout) and self._read("<H", layout + slot)
        return self.offset + distance if distance else None

    def scalar(self, index: int, format: str) -> int:
        field = self._field(index)
        return 0 if field is None else self._read(format, field)

    def vector(self, index: int, stride: int = 1) -> range:
        if (field := self._field(index)) is None:
            return range(0)
        start = field + self._read("<I", field) + 4
        stop = start + stride * self._read("<I", start - 4)
        self._read("<B", stop - 1)
        return range(start, stop, stride)

    def tables(self, index: int) -> list[_Table]:
        slots = self.vector(index, 4)
        return [_Table(self.data, slot + self._read("<I", slot)) for slot in slots]


def scan_tflite(data: bytes) -> Iterator[Finding]:
    model = _Table(data, int.from_bytes(data[:4], "little"))
    buffers = model.tables(4)
    budget = len(data)
    for subgraph in model.tables(2):
        tensors = subgraph.tables(0)
        # Tables may be shared, which would let a small file take very long.
        if (budget := budget - len(tensors)) < 0:
            raise DamagedError("the TFLite model lists more tensors than it has bytes")
        for tensor in tensors:
            type = _WIDE_TFLITE_TYPES.get(tensor.scalar(1, "<B"))
            index = tensor.scalar(2, "<I")
            if type is None or not 0 < index < len(buffers):
                continue
            inline, outside = buffers[index].vector(0), buffers[index].scalar(1, "<Q")
            if inline or outside > 1:
                extent = tensor.vector(3)[:200]
                name = data[extent.start : extent.stop].decode(errors="replace")
                yield Finding(
                    findings.TFLITE_BUFFER,
                    inline.start if inline else outside,
                    f"the {type} buffer of tensor {name!r} is read in host order",
                )
