"""Prints a program of seeded random casts, or what NumPy says it must print.

usage: bitcast_cases.py vector|llvm|expected
"""

import re
import sys

import numpy as np

CASTS = [
    ("2xi32", "8xi8"),
    ("2xi64", "8xi16"),
    ("1xi64", "2xi32"),
    ("2xi128", "4xi64"),
    ("2xf32", "8xi8"),
    ("2xf64", "4xf32"),
    ("2xf32", "4xf16"),
    ("1xi32", "2xbf16"),
    ("2xi24", "6xi8"),
    ("2xi24", "3xi16"),
    ("2xi8", "4xi4"),
    ("2xi8", "16xi1"),
    ("1xi32", "16xi2"),
    ("2xi4", "8xi1"),
    ("3xi8", "8xi3"),
    ("2x2xi32", "2x8xi8"),
    ("2x1x1xf64", "2x1x4xi16"),
    ("2x1xi8", "2x2xi4"),
]
CASTS += [(target, source) for source, target in CASTS]

PRELUDE = """
llvm.mlir.global internal constant @format("%llx\\0A\\00")
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @print(%word: i64) {
  %format = llvm.mlir.addressof @format : !llvm.ptr
  llvm.call @printf(%format, %word) vararg(!llvm.func<i32 (ptr, ...)>)
      : (!llvm.ptr, i64) -> i32
  llvm.return
}
"""


class Vector:
    def __init__(self, text):
        *shape, self.lane = text.split("x")
        self.shape = [int(size) for size in shape]
        self.count = int(np.prod(self.shape))
        self.width = int(re.sub(r"\D", "", self.lane))
        self.type = f"vector<{text}>"
        self.flat = f"vector<{self.count}xi{self.width}>"
        self.integers = f"vector<{'x'.join(shape)}xi{self.width}>"

    def read(self, data):
        """The lanes that `data` holds when it is read little-endian."""
        if self.width in (8, 16, 32, 64):
            return data.view(f"<u{self.width // 8}").tolist()
        bits = np.unpackbits(data, bitorder="little").reshape(-1, self.width)
        return [sum(int(bit) << i for i, bit in enumerate(row)) for row in bits]


def emit_cast(dialect, source, target):
    """Casts %in to %out. Both are flat integers, which every ABI can pass."""
    if dialect == "vector":
        print(f"""
  %shaped = vector.shape_cast %in : {source.flat} to {source.integers}
  %source = vector.bitcast %shaped : {source.integers} to {source.type}
  %target = vector.bitcast %source : {source.type} to {target.type}
  %bits = vector.bitcast %target : {target.type} to {target.integers}
  %out = vector.shape_cast %bits : {target.integers} to {target.flat}""")
        return
    # A single lane stands for a scalar.
    source_type, target_type = (
        side.lane if side.count == 1 else f"vector<{side.count}x{side.lane}>"
        for side in (source, target)
    )
    print(f"""
  %source = llvm.bitcast %in : {source.flat} to {source_type}
  %target = llvm.bitcast %source : {source_type} to {target_type}
  %out = llvm.bitcast %target : {target_type} to {target.flat}""")


def emit_print(target):
    lane = f"i{target.width}"
    for i in range(target.count):
        print(f"  %lane{i} = vector.extract %out[{i}] : {lane} from {target.flat}")
        for shift in range(0, target.width, 64):
            word = f"%word{i}_{shift}"
            if target.width < 64:
                print(f"  {word} = arith.extui %lane{i} : {lane} to i64")
            elif target.width == 64:
                word = f"%lane{i}"
            else:
                print(f"  {word}s = arith.constant {shift} : {lane}")
                print(f"  {word}w = arith.shrui %lane{i}, {word}s : {lane}")
                print(f"  {word} = arith.trunci {word}w : {lane} to i64")
            print(f"  llvm.call @print({word}) : (i64) -> ()")


def main(mode):
    random = np.random.default_rng(6)
    calls = []
    for number, sides in enumerate(CASTS):
        source, target = map(Vector, sides)
        data = random.integers(256, size=source.count * source.width // 8, dtype="u1")
        if {source.lane, target.lane} & {"f16", "bf16", "f32"}:
            # Signalling NaNs of all three types, which a conversion would change.
            data[:4] = list(bytes.fromhex("017C817F"))
        if mode == "expected":
            for lane in target.read(data):
                for shift in range(0, target.width, 64):
                    print(f"{lane >> shift & (2**64 - 1):x}")
            continue
        print(
            f"func.func @cast{number}(%in: {source.flat}) attributes {{no_inline}} {{"
        )
        emit_cast(mode, source, target)
        emit_print(target)
        print("  return\n}")
        calls.append(f"""
  %{number} = arith.constant dense<{source.read(data)}> : {source.flat}
  call @cast{number}(%{number}) : ({source.flat}) -> ()""")
    if calls:
        print(PRELUDE, "func.func @main() {", *calls, "\n  return\n}")


main(sys.argv[1])
