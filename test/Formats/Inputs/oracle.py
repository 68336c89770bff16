"""Compares the tools with the values that TensorFlow 2.19.1 read from oracle/.

A group of files is packed into one input for --split-input-file, so that one
emulated run covers them all. Expected constants are spelled as bit patterns
and then printed by the stock reference tool. Its printing is exact, so equal
text means equal bits.
"""

import json
import re
import sys
from pathlib import Path

ROOT = Path(__file__).with_name("oracle")
FILES = json.loads((ROOT / "expected.json").read_text())["files"]
MARKER = b"// -----"

FLOATS = {
    "HALF": ("f16", 16),
    "FLOAT16": ("f16", 16),
    "BFLOAT16": ("bf16", 16),
    "FLOAT": ("f32", 32),
    "FLOAT32": ("f32", 32),
    "DOUBLE": ("f64", 64),
    "FLOAT64": ("f64", 64),
    "COMPLEX64": ("complex<f32>", 32),
    "COMPLEX128": ("complex<f64>", 64),
}


def element(dtype):
    """The MLIR type of a dtype's storage, and the bits of one component."""
    name = dtype.removeprefix("DT_")
    if match := re.fullmatch(r"Q?(U?)INT(\d+)", name):
        return f"{match[1].lower()}i{match[2]}", int(match[2])
    if name.startswith("FLOAT8_"):
        return "f8" + name.removeprefix("FLOAT8_"), 8
    return {**FLOATS, "BOOL": ("i1", 1), "STRING": ("!tf_type.string", 0)}[name]


def literal(dtype, shape, values):
    name, bits = element(dtype)
    if bits == 0:
        items = ['"' + re.sub("(..)", r"\\\1", value) + '"' for value in values]
    elif name.startswith("i") and bits > 1:
        sign = 1 << bits - 1
        items = [str((int(value, 16) ^ sign) - sign) for value in values]
    else:
        items = ["0x" + value for value in values]
    if name.startswith("complex"):
        items = [f"({re}, {im})" for re, im in zip(items[::2], items[1::2])]
    for size in reversed(shape if items else []):
        rows = range(0, len(items), size)
        items = ["[" + ", ".join(items[row : row + size]) + "]" for row in rows]
    sizes = "".join(f"{size}x" for size in shape)
    return f"dense<{''.join(items)}> : tensor<{sizes}{name}>"


def group(name):
    def belongs(path, file):
        if any(constant.get("rejected") for constant in file["constants"]):
            return name == "rejected"
        return {
            "all": True,
            "graphs": file["kind"] not in ("TensorProto", "TFLite"),
            "tensors": file["kind"] == "TensorProto",
            "protos": file["kind"] != "TFLite",
            "ops": "results" in file,
        }.get(name)

    return {path: file for path, file in FILES.items() if belongs(path, file)}


def facts(name, file):
    """Yields what picks a line of output, and a label and a literal in it."""
    for fact in file["results" if name == "ops" else "constants"]:
        if fact.get("opaque"):
            continue
        value = literal(fact["dtype"], fact["shape"], fact["values"])
        if "index" in fact:
            line = f"{{index = {fact['index']} : i64, "
            yield line, "value = ", value
            if quantization := fact.get("quantization"):
                scales = quantization["scales_f32"]
                points = [f"{p % 2**64:x}" for p in quantization["zero_points"]]
                yield line, "scale = ", literal("FLOAT", [len(scales)], scales)
                yield line, "zero_point = ", literal("INT64", [len(points)], points)
        else:
            line = f'name = "{fact["node"]}"' if fact.get("node") else ""
            is_value = not re.search(r"attr\[(?!value\])", fact.get("path", ""))
            yield line, "value = " if is_value else "", value


def read_results(name, path):
    results = Path(path).read_bytes().split(MARKER + b"\n")
    assert len(results) == len(group(name)), f"{len(results)} results"
    return zip(group(name).items(), results)


def pack(name):
    """Writes the group's files as one."""
    contents = ((ROOT / path).read_bytes() for path in group(name))
    sys.stdout.buffer.write(MARKER.join(contents))


def expect(name):
    """Writes an operation for each value in the group."""
    for file in group(name).values():
        for _, _, value in facts(name, file):
            print(f'"x.x"() {{v = {value}}} : () -> ()')


def check(name, expected_path, actual_path):
    """Finds each value, as the reference tool printed it, in its file's module."""
    expected = iter(re.findall(r"\{v = (.*)\} : \(\)", Path(expected_path).read_text()))
    count = 0
    for (path, file), result in read_results(name, actual_path):
        lines = result.decode().splitlines()
        for where, label, _ in facts(name, file):
            wanted = label + next(expected)
            found = any(where in line and wanted in line for line in lines)
            assert found, f"{path}: no line with {where} has {wanted}"
            count += 1
    print(f"{count} values in {len(group(name))} files")


def check_big(path):
    """Finds the big-endian bytes of each raw constant in its binary file."""
    count = 0
    for (name, file), result in read_results("all", path):
        for fact in file["constants"] if file["encoding"] != "text" else []:
            is_raw = "storage" in fact or "tensor_content" in fact["form"]
            if is_raw and "values" in fact and element(fact["dtype"])[1] > 8:
                assert bytes.fromhex("".join(fact["values"])) in result, (name, fact)
                count += 1
    print(f"{count} constants")


def changed(name, path):
    """Lists the files whose bytes differ from the result for them."""
    for (file, _), result in read_results(name, path):
        if result != (ROOT / file).read_bytes():
            print(file)
    print("end")


if __name__ == "__main__":
    commands = [pack, expect, check, check_big, changed]
    {command.__name__: command for command in commands}[sys.argv[1]](*sys.argv[2:])
