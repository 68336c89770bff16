"""The .pbtxt inputs of the benchmark, and the command that they are compared with."""

from __future__ import annotations

import random
import struct
from pathlib import Path

_PLUGIN = Path(__file__).resolve().parents[1] / "plugin"
_BLOCK_FLOATS = 1024
_ESCAPES = {b: f"\\{b:03o}" for b in range(256) if not 32 <= b < 127} | {
    ord(c): "\\" + e for c, e in zip("\n\r\t\"'\\", "nrt\"'\\")
}


def _escaped_floats(generator: random.Random, count: int) -> str:
    values = [generator.gauss(0, 1) for _ in range(count)]
    return struct.pack(f"<{count}f", *values).decode("latin-1").translate(_ESCAPES)


def _attr(key: str, value: str) -> str:
    return f'  attr {{\n    key: "{key}"\n    value {{\n      {value}\n    }}\n  }}\n'


def _node(name: str, op: str, inputs: list[str], attrs: list[str]) -> str:
    edges = "".join(f'  input: "{edge}"\n' for edge in inputs)
    return f'node {{\n  name: "{name}"\n  op: "{op}"\n{edges}{"".join(attrs)}}}\n'


def _constant(name: str, count: int, content: str) -> str:
    tensor = f"""tensor {{
        dtype: DT_FLOAT
        tensor_shape {{
          dim {{
            size: {count}
          }}
        }}
        tensor_content: "{content}"
      }}"""
    attrs = [_attr("dtype", "type: DT_FLOAT"), _attr("value", tensor)]
    return _node(name, "Const", [], attrs)


def write_constants(path: Path, mebibytes: float, constants: int) -> None:
    """Writes a graph whose distinct float constants have that size in all."""
    generator = random.Random(1)
    # Escaping is slow in Python, so constants are random runs of a few blocks.
    blocks = [_escaped_floats(generator, _BLOCK_FLOATS) for _ in range(64)]
    length = max(1, round(mebibytes * 2**20 / 4 / _BLOCK_FLOATS / constants))
    with path.open("w", encoding="ascii") as file:
        for index in range(constants):
            content = "".join(generator.choices(blocks, k=length))
            file.write(_constant(f"weights_{index}", length * _BLOCK_FLOATS, content))


def write_nodes(path: Path, nodes: int) -> None:
    """Writes a chain in which small constants and additions of them alternate."""
    generator = random.Random(1)
    with path.open("w", encoding="ascii") as file:
        for index in range(nodes):
            name = f"layer/node_{index}"
            if index % 2 == 0:
                file.write(_constant(name, 4, _escaped_floats(generator, 4)))
            else:
                inputs = [f"layer/node_{max(0, index - back)}" for back in (2, 1)]
                file.write(_node(name, "AddV2", inputs, [_attr("T", "type: DT_FLOAT")]))


def protoc_command() -> list[str]:
    """The command that encodes such a file, which it reads from stdin."""
    return [
        "protoc",
        f"--proto_path={_PLUGIN}",
        "--encode=mlir.endian.tf.GraphDef",
        "Formats/TensorFlow/Graph.proto",
    ]
