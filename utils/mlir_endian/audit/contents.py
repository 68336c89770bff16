"""Tells a file's format, and scans it accordingly."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterator
from pathlib import Path

from . import casts, constants, findings, flags, operations, tensorflow
from .declarations import Declarations
from .findings import DamagedError, Finding
from .syntax import Source
from .toolset import Toolset
from .usage import Usage

_BYTECODE_MAGIC = b"ML\xefR"
_SPIRV_MAGICS = (b"\x03\x02\x23\x07", b"\x07\x23\x02\x03")
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1a]")
_PROTO_FIELD = re.compile(r"\btensor_content\s*:")
_TEXT_PROTO_SUFFIXES = (".pbtxt", ".pb", ".textproto", ".txtpb", ".prototxt")
#: Languages in which only lit's directives mean anything to us.
_OTHER_SUFFIX = re.compile(r"\.(bzl|c|cc|cfg|cmake|cpp|h|inc|ll|md|py|rst|sh|td|toy)")


def _unknown(reason: object) -> Finding:
    is_foreign = isinstance(reason, tensorflow.Foreign)
    kind = findings.FOREIGN_FORMAT if is_foreign else findings.UNKNOWN_FORMAT
    return Finding(kind, 0, str(reason))


def is_test(path: Path, data: bytes) -> bool:
    return b"RUN:" in data and scan_binary(path, data) is None


def scan_binary(path: Path, data: bytes) -> list[Finding] | None:
    """The findings in a binary file, or None if it is text."""
    if data.startswith(_BYTECODE_MAGIC):
        message = "bytecode holds constants in the order of the host that wrote it"
        return [Finding(findings.BYTECODE, 0, message)]
    if data.startswith(_SPIRV_MAGICS):
        message = "a SPIR-V binary is read in host order"
        return [Finding(findings.SPIRV_BINARY, 0, message)]
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise DamagedError("this is UTF-16, which MLIR cannot read; save it as UTF-8")
    is_tflite = data[4:8] == b"TFL3"
    if not is_tflite and not _CONTROL_BYTE.search(data, 0, 512):
        return None
    reason: object = "this binary format is not known"
    try:
        if is_tflite:
            return tensorflow.scan_tflite(data)
        # The reader knows a checkpoint's data by its name, but cannot reread a pipe.
        return tensorflow.scan_proto(path if path.is_file() else data)
    except tensorflow.NotUnderstood as error:
        reason = error
    except DamagedError:
        if is_tflite or path.suffix == ".pb":
            raise
    is_text = path.suffix == ".mlir" or b"RUN:" in data[:512]
    return None if is_text and not is_tflite else [_unknown(reason)]


@dataclasses.dataclass(frozen=True)
class Scanner:
    """Scans text, knowing which tools get it."""

    declared: Declarations
    toolset: Toolset
    usage: Usage
    #: Whether to look for what shows only when code runs, even if it does not run.
    notes: bool

    def scan_text(self, path: Path, text: str, is_parsed: bool) -> Iterator[Finding]:
        """With `is_parsed`, it matters that the whole of the file is understood."""
        is_mlir, is_proto = path.suffix == ".mlir", path.suffix in _TEXT_PROTO_SUFFIXES
        if is_parsed and not is_mlir and not is_proto:
            yield _unknown(f"'{path.name}' is neither MLIR nor a TensorFlow proto")
        if not self.usage.is_tested:
            yield from flags.scan_spirv_modules(text)
        if _OTHER_SUFFIX.fullmatch(path.suffix):
            return
        try:
            if not is_mlir:
                yield from tensorflow.scan_text(text)
        except (tensorflow.NotUnderstood, DamagedError) as error:
            if is_proto and isinstance(error, DamagedError):
                raise
            yield _unknown(error)
        # A name may mislead, so even a proto is searched for MLIR's constants.
        has_constants = constants.is_candidate(text)
        if is_proto and not has_constants:
            return
        source = Source(text)
        if has_constants:
            yield from constants.scan(source, self.usage.hex_threshold)
        yield from casts.scan(source, as_if_run=self.notes or self.usage.may_execute)
        if is_mlir:
            if "tensor_content" in text and _PROTO_FIELD.search(source.code):
                yield _unknown(f"'{path.name}' seems to hold a TensorFlow proto")
            yield from operations.scan(
                source,
                self.declared,
                self.usage.passes_unknown_ops,
                self.toolset.mlir_version,
            )
