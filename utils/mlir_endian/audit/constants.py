"""Finds the constants in MLIR text whose bytes depend on byte order."""

from __future__ import annotations

import bisect
import re
from collections.abc import Iterator

from . import findings, tensorflow
from .findings import DamagedError, Finding
from .syntax import Source, Type

#: The printer turns to hex above this many elements, unless a flag says otherwise.
DEFAULT_HEX_THRESHOLD = 100

#: Has the values or, in MLIR 23's `dense<TYPE : VALUES>`, ends where the type starts.
_LITERAL = re.compile(
    r"dense(?<![\w.#!]dense)\s*<\s*(?=!|tensor|vector|memref)"
    r"|(?:dense|sparse)\s*<([^<>]*)>"
)
_HINT = re.compile(
    r'"0x|"0?\\|i0\b|complex|array\s*<\s*index|dense\s*(?:/|<\s*[!/tvm])'
)
_HEX_VALUES = re.compile(r'"0x([0-9A-Fa-f]*)"\s*\Z')
_VALUE_TYPE = re.compile(r"(tensor|vector|memref)\s*<")
_WIDTH = re.compile(r"i(\d{2,8})\b")
_METADATA = re.compile(r"\{-#([^#]*)")
_BLOB = re.compile(
    r'\b(dialect|external)_resources\b|(?<![\w$.-])"?([\w$.-]+)"?\s*:\s*"0x([^"]*)"'
)
#: A key with spaces or the like, which `Source.code` shows as a string of tildes.
_ODD_KEY = re.compile(r'~"\s*:\s*"0x')
_HANDLE = re.compile(r'(?:dense_resource|#[\w$.]+)\s*<\s*"?([\w$.-]+)"?\s*>')
_SPLIT = re.compile(r"// -----")
_TENSOR_PROTO = re.compile(
    r'(?:#tf_type\s*[<.]\s*tensor_proto\s*[:<]|opaque\s*<\s*"tf"\s*,)'
    r'\s*"0x((?:[0-9A-Fa-f]{2})*)"'
)
_LLVM_CONSTANT = re.compile(r"llvm\.mlir\.(?:global|constant)[^()]*\(\s*\Z")
_LLVM_RESULT = re.compile(r"[^()]*\)\s*(?:\{[^{}]*\}\s*)?:\s*")
_GARBLED_ARRAY = re.compile(r"array\s*<\s*(tf32|index)\s*:")
_CONST_BYTES = re.compile(r'#tfl\s*[<.]\s*const_bytes\s*[:<]\s*"0x\w{4}')


def _may_have_odd_type(text: str) -> bool:
    if "tf32" in text or "f80" in text or "f128" in text:
        return True
    return any(Type("", int(bits)).is_odd_width for bits in set(_WIDTH.findall(text)))


def is_candidate(text: str) -> bool:
    """A quick test that spares most files the real one."""
    return bool(_HINT.search(text)) or _may_have_odd_type(text)


def _prints_as_hex(type: Type, threshold: int) -> bool:
    count = threshold + 2 if type.count is None else type.count
    return type.is_odd_width and 0 <= threshold < count and count != 1


def _is_exported_raw(source: Source, start: int, end: int) -> bool:
    """Whether a complex literal fills an LLVM constant that has no pairs."""
    if not _LLVM_CONSTANT.search(source.code, max(0, start - 200), start):
        return False
    result = _LLVM_RESULT.match(source.code, end, end + 500)
    type = source.type_at(result.end()) if result else None
    return bool(type and type.bits)


def _parts(source: Source, literal: re.Match[str]) -> tuple[Type | None, str]:
    """A literal's type and values. In `dense<TYPE : VALUES>` they count as a list."""
    if literal[1] is None:
        return source.type_at(literal.end()) or Type("?", None), "[]"
    return source.type_of_attribute(*literal.span()), literal[1]


def _literal(source: Source, match: re.Match[str], threshold: int) -> Finding | None:
    start, (type, values) = match.start(), _parts(source, match)
    digits = _HEX_VALUES.search(values)
    if type is None:
        message = "hex literal whose element type is not written beside it"
        return Finding(findings.HEX_LITERAL, start, message) if digits else None
    name = type.component
    if name == "tf32":
        return Finding(findings.TF32, start, "tf32 elements are stored wrongly")
    if type.bits == 0 and values.strip():
        return Finding(findings.EMPTY_ELEMENTS, start, "i0 elements crash the tool")
    if type.bits is None and match[1] is None:
        message = f"the dialect of {name} stores its elements, in any order"
        return Finding(findings.UNKNOWN_FORMAT, start, message)
    if type.bits is None and '"' in values and "string" not in name:
        message = f"a literal of {name} may hold numbers of any width"
        return Finding(findings.UNKNOWN_FORMAT, start, message) if digits else None
    if type.bits and not digits and '"' in values:
        message = "a literal of numbers is a string, but not plain hex"
        return Finding(findings.UNKNOWN_FORMAT, start, message)
    if type.parts > 1 and _is_exported_raw(source, start, match.end()):
        message = f"pairs of {name} are exported as wider elements, in host order"
        return Finding(findings.RAW_EXPORT, start, message)
    if digits and type.is_odd_width:
        message = f"hex literal of {name} ({type.width} bytes each) is misread"
        return Finding(findings.HEX_LITERAL, start, message)
    if digits and type.width > 1:
        if len(digits[1]) == 2 * type.width * type.parts and type.count != 1:
            message = f"hex splat of {name} overruns the parser's buffer"
            return Finding(findings.HEX_SPLAT, start, message)
    elif "[" in values and _prints_as_hex(type, threshold):
        message = f"{type.count} elements of {name} are printed as damaged hex"
        return Finding(findings.HEX_PRINTING, start, message)
    return None


def _literals(source: Source, threshold: int) -> Iterator[Finding]:
    code = source.code
    reported = set()
    # Two splats, or a splat and a scalar, may fold to elements that differ.
    has_values = "from_elements" in code or code.count("constant") > 1
    for index, match in enumerate(_LITERAL.finditer(code)):
        values = "[]" if match[1] is None else match[1]
        has_values = has_values or index > 0 or "[" in values or '"0x' in values
        if finding := _literal(source, match, threshold):
            reported.add(_parts(source, match)[0])
            yield finding

    for match in _GARBLED_ARRAY.finditer(code):
        message = f"an array of {match[1]} is garbled, on each host in its own way"
        yield Finding(findings.UNKNOWN_FORMAT, match.start(), message)

    # Folding makes literals of types that the file has no literal of.
    if not (has_values or "constant" in code or _LITERAL.search(code)):
        return
    if not _may_have_odd_type(code):
        return
    for match in _VALUE_TYPE.finditer(code):
        type = source.type_at(match.start())
        if type is None or type in reported:
            continue
        reported.add(type)
        if type.component == "tf32":
            message = "tf32 elements that a pass folds are stored wrongly"
            yield Finding(findings.TF32, match.start(), message)
        elif has_values and match[1] != "memref" and _prints_as_hex(type, threshold):
            message = (
                f"{type.count or 'many'} elements of {type.component} that a pass "
                "folds are printed as damaged hex"
            )
            yield Finding(findings.HEX_PRINTING, match.start(), message)


def _blob_use(source: Source, use: re.Match[str], size: int) -> Finding | None:
    name, start = f"resource blob '{use[1]}'", use.start()
    type = source.type_of_attribute(start, use.end())
    if type is None and use[0].startswith("dense_resource"):
        return Finding(findings.BLOB, start, f"{name} is read in host order")
    if type is None or not type.is_shaped or not type.width:
        return Finding(
            findings.UNTYPED_BLOB, start, f"{name} has no known element type"
        )
    needed = None if type.count is None else type.count * type.parts * type.width
    if type.width == 1 and (needed is None or size <= needed):
        return None
    if size != needed:
        wanted = "has no fixed size" if needed is None else f"needs {needed}"
        message = f"{name} has {size} bytes, but its type {wanted}"
        return Finding(findings.UNTYPED_BLOB, start, message)
    message = f"{name} of {type.component} is read in host order"
    return Finding(findings.BLOB, start, message)


def _blobs(source: Source) -> Iterator[Finding]:
    splits = [match.start() for match in _SPLIT.finditer(source.text)]
    # For each key, its size in each part of a split file.
    sizes: dict[str, dict[int, int]] = {}
    for metadata in _METADATA.finditer(source.code):
        section = None
        for key in _ODD_KEY.finditer(source.code, *metadata.span(1)):
            message = "the uses of a resource with such a name cannot be followed"
            yield Finding(findings.UNKNOWN_FORMAT, key.start(), message)
        for entry in _BLOB.finditer(source.code, *metadata.span(1)):
            section = entry[1] or section
            # The first four bytes give the alignment.
            size = len(entry[3] or "") // 2 - 4
            if size > 1 and section == "external":
                message = f"external resource '{entry[2]}' has no element type"
                yield Finding(findings.UNTYPED_BLOB, entry.start(), message)
            elif size > 1:
                part = bisect.bisect(splits, entry.start())
                sizes.setdefault(entry[2], {})[part] = size
    if not sizes:
        return
    used = set()
    for use in _HANDLE.finditer(source.code):
        if by_part := sizes.get(use[1]):
            used.add(use[1])
            first = next(iter(by_part.values()))
            size = by_part.get(bisect.bisect(splits, use.start()), first)
            if finding := _blob_use(source, use, size):
                yield finding
    if unused := sizes.keys() - used:
        # A dialect may refer to its resources in a syntax of its own.
        code = _METADATA.sub(lambda match: " " * len(match[0]), source.code)
        for word in re.finditer(r"(?<![\w$.%@^#!-])[A-Za-z_][\w$.-]*", code):
            if word[0] in unused:
                unused.remove(word[0])
                message = f"resource blob '{word[0]}' has no known element type"
                yield Finding(findings.UNTYPED_BLOB, word.start(), message)


def _tensorflow_attributes(source: Source) -> Iterator[Finding]:
    for match in _TENSOR_PROTO.finditer(source.code):
        text = bytes.fromhex(match[1]).decode("latin-1").removeprefix("tftensor$")
        try:
            for inner in tensorflow.scan_text(text):
                yield Finding(findings.TENSOR_PROTO, match.start(), inner.message)
        except (tensorflow.NotUnderstood, DamagedError) as error:
            yield Finding(findings.UNKNOWN_FORMAT, match.start(), str(error))
    for match in _CONST_BYTES.finditer(source.code):
        message = "#tfl<const_bytes> has no element type"
        yield Finding(findings.CONST_BYTES, match.start(), message)


def scan(source: Source, hex_threshold: int) -> Iterator[Finding]:
    yield from _literals(source, hex_threshold)
    yield from _blobs(source)
    yield from _tensorflow_attributes(source)
