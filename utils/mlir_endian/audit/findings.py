"""The kinds of construct that depend on byte order, and what repairs each."""

from __future__ import annotations

import dataclasses
import enum


class Repair(enum.Enum):
    PLUGIN = "plugin"
    HARNESS = "harness"
    OPT_IN = "opt-in"
    NONE = "none"
    UNKNOWN = "unknown"


@dataclasses.dataclass(frozen=True)
class Kind:
    name: str
    repair: Repair
    #: Says whether the plugin repairs it and, if not, what to do.
    advice: str
    #: Whether it shows only when the compiled code runs.
    needs_execution: bool = False
    #: Whether it is something that was not understood, and so may hide anything.
    is_gap: bool = False


@dataclasses.dataclass(frozen=True)
class Finding:
    kind: Kind
    #: Bytes from the start of the file.
    offset: int
    message: str


class DamagedError(Exception):
    """A file is of a known format, but cannot be read as such."""


_REPAIRED = "repaired by the plugin"
_RUN_IT = "run it with 'mlir-endian lit' to see whether the plugin repairs it"

BLOB = Kind("resource-blob", Repair.PLUGIN, _REPAIRED)
HEX_LITERAL = Kind("hex-literal", Repair.PLUGIN, _REPAIRED)
HEX_SPLAT = Kind("hex-splat", Repair.PLUGIN, _REPAIRED)
HEX_PRINTING = Kind("hex-printing", Repair.PLUGIN, _REPAIRED)
TF32 = Kind("dense-tf32", Repair.PLUGIN, _REPAIRED)
BYTECODE = Kind(
    "bytecode",
    Repair.PLUGIN,
    f"{_REPAIRED} for MLIR's own dialects, VHLO and those that declare their blobs; "
    "it warns of any other",
)
TENSOR_CONTENT = Kind("tensor-content", Repair.PLUGIN, _REPAIRED)
TFLITE_BUFFER = Kind("tflite-buffer", Repair.PLUGIN, _REPAIRED)
TYPED_CONTENT = Kind(
    TENSOR_CONTENT.name,
    Repair.HARNESS,
    "repaired by the harness, which rewrites it as numbers for TensorFlow's tools",
)
RAW_CONTENT = Kind(
    TENSOR_CONTENT.name,
    Repair.NONE,
    "not repaired: the harness cannot rewrite it as numbers for TensorFlow's tools",
)
RAW_BUFFER = dataclasses.replace(RAW_CONTENT, name=TFLITE_BUFFER.name)
TENSOR_PROTO = Kind(
    "tensor-proto",
    Repair.OPT_IN,
    "repaired only by the opt-in pass endian-decode-tensor-protos",
)
TF_BITCAST = Kind(
    "tf-bitcast",
    Repair.OPT_IN,
    "repaired only by the opt-in pass endian-fold-constants",
)
BITCAST = Kind(
    "bitcast",
    Repair.OPT_IN,
    "repaired only by the opt-in pass endian-legalize-bitcast",
    needs_execution=True,
)
PUNNING = Kind(
    "memory-punning",
    Repair.NONE,
    "not repaired: access this memory at one width and take values apart with shifts",
    needs_execution=True,
)
UNTYPED_BLOB = Kind(
    "untyped-blob",
    Repair.NONE,
    "not repaired: give it a shaped type of its size, or read it as little-endian",
)
CONST_BYTES = Kind(
    "const-bytes",
    Repair.NONE,
    "not repaired: whatever reads these bytes has to fix their order itself",
)
SPIRV_BINARY = Kind(
    "spirv-binary",
    Repair.PLUGIN,
    f"{_REPAIRED}, unless a project's own code calls the serializer",
)
MODEL_EXPORT = Kind(
    "model-export",
    Repair.NONE,
    "not repaired: convert the file's byte order with endian-translate",
)
RAW_CAST = Kind(
    "tensor-bitcast",
    Repair.NONE,
    "not repaired: whatever folds or runs it has to order the lanes itself",
)
RAW_EXPORT = Kind(
    "raw-export",
    Repair.NONE,
    "not repaired: give the constant the type of its elements",
)
EMPTY_ELEMENTS = Kind("dense-i0", Repair.NONE, "not repaired: use #endian.dense")
DECLARED = Kind("declared", Repair.UNKNOWN, _RUN_IT)
MARKER = Kind("byte-order-marker", Repair.UNKNOWN, _RUN_IT)


def _gap(name: str, can_be_declared: bool = False) -> Kind:
    advice = "run it with 'mlir-endian lit --compare'"
    if can_be_declared:
        advice += ", or declare it (--declare)"
    return Kind(name, Repair.UNKNOWN, advice, is_gap=True)


RUNS_CODE = _gap("runs-code")
UNKNOWN_TOOL = _gap("unknown-tool", can_be_declared=True)
UNKNOWN_FLAG = _gap("unknown-flag", can_be_declared=True)
UNKNOWN_OP = _gap("unknown-op", can_be_declared=True)
UNKNOWN_COMMAND = _gap("unknown-command")
UNKNOWN_FORMAT = _gap("unknown-format")
FOREIGN_FORMAT = _gap("foreign-format")
GENERATED_INPUT = _gap("generated-input")
UNRESOLVED_PATH = _gap("unresolved-path")
