"""Seeded random cases of tf.Bitcast and tf.Pack, with NumPy's results.

usage: tf_cases.py constants|folded|program|printed

constants  the operations on constants
folded     the results as constants, which folding must give
program    the operations on arguments, and a `main` that prints the results
printed    what `main` must print: a hex word for each component
"""

import itertools
import math
import sys

import numpy as np

# Each element type's components. NumPy sees floats as their bits, so that NaN
# payloads count and bf16 needs no extension.
TYPES = {
    "i1": ("i1", 1, 1),
    "i8": ("i8", 1, 1),
    "ui8": ("ui8", 1, 1),
    "i16": ("i16", 2, 1),
    "f16": ("f16", 2, 1),
    "bf16": ("bf16", 2, 1),
    "i32": ("i32", 4, 1),
    "f32": ("f32", 4, 1),
    "i64": ("i64", 8, 1),
    "ui64": ("ui64", 8, 1),
    "f64": ("f64", 8, 1),
    "complex<f32>": ("f32", 4, 2),
    "complex<f64>": ("f64", 8, 2),
}

SIGNALLING_NAN = {
    "f16": 0x7C01,
    "bf16": 0x7F81,
    "f32": 0x7F817C01,
    "f64": 0x7FF000007F817C01,
}

BITCASTS = [
    ("i32", "ui8"),
    ("i64", "i16"),
    ("ui64", "i32"),
    ("f64", "f32"),
    ("f64", "f16"),
    ("f32", "bf16"),
    ("f16", "i8"),
    ("f32", "i32"),
    ("f16", "bf16"),
    ("complex<f32>", "ui8"),
    ("complex<f32>", "f64"),
    ("complex<f64>", "i32"),
    ("complex<f64>", "complex<f32>"),
]

# The shape of each operand, their number, and the axis.
PACKS = [((), 1, 0), ((), 3, -1), ((3,), 2, 0), ((5,), 3, 1), ((2, 3), 2, -2)]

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

random = np.random.default_rng(6)


class Tensor:
    """`bits` has the tensor's dimensions, and then one for the components."""

    def __init__(self, element, bits):
        self.element = element
        self.bits = bits
        self.shape = bits.shape[:-1]
        self.type = f"tensor<{''.join(f'{size}x' for size in self.shape)}{element}>"

    @staticmethod
    def draw(element, shape):
        _, size, parts = TYPES[element]
        limit = 2 if element == "i1" else 256**size
        bits = random.integers(limit, size=(*shape, parts), dtype=f"u{size}")
        # Any conversion on the way would make these quiet. The wider ones have
        # the narrower ones as pieces.
        part = TYPES[element][0]
        if part in SIGNALLING_NAN and bits.size > 1:
            bits.flat[0] = SIGNALLING_NAN[part]
        return Tensor(element, bits.astype(f"<u{size}"))

    def literal(self):
        """A list, which stock MLIR reads correctly on any host."""

        def spell(bits):
            if bits.ndim > 1:
                return f"[{', '.join(map(spell, bits))}]"
            words = ", ".join(f"0x{int(word):X}" for word in bits)
            return f"({words})" if len(bits) == 2 else words

        return f"dense<{spell(self.bits)}> : {self.type}"

    def constant(self):
        return f'"tf.Const"() <{{value = {self.literal()}}}> : () -> {self.type}'


def bitcast_cases(pairs):
    for (first, second), shape in zip(pairs, itertools.cycle([(), (3,), (2, 2)])):
        widths = {t: TYPES[t][1] * TYPES[t][2] for t in (first, second)}
        wide, narrow = sorted((first, second), key=widths.get, reverse=True)
        ratio = widths[wide] // widths[narrow]
        whole = Tensor.draw(wide, shape)
        _, size, parts = TYPES[narrow]
        pieces = whole.bits.view(f"<u{size}")
        extra = (ratio,) if ratio > 1 else ()
        cut = Tensor(narrow, pieces.reshape(*shape, *extra, parts))
        yield "Bitcast", "", [whole], cut
        yield "Bitcast", "", [cut], whole


def pack_cases(elements):
    for element, (shape, count, axis) in itertools.product(elements, PACKS):
        inputs = [Tensor.draw(element, shape) for _ in range(count)]
        bits = np.stack([each.bits for each in inputs], axis % (len(shape) + 1))
        yield "Pack", f"{{axis = {axis}}}", inputs, Tensor(element, bits)


def emit_function(number, case, mode):
    op, attrs, inputs, result = case
    names = [f"%in{i}" for i in range(len(inputs))]
    arguments = [f"{name}: {each.type}" for name, each in zip(names, inputs)]
    signature = ", ".join(arguments) if mode == "program" else ""
    print(f"func.func @case{number}({signature}) -> {result.type} {{")
    if mode == "constants":
        for name, each in zip(names, inputs):
            print(f"  {name} = {each.constant()}")
    if mode == "folded":
        print(f"  %out = {result.constant()}")
    else:
        types = ", ".join(each.type for each in inputs)
        print(f'  %out = "tf.{op}"({", ".join(names)}) {attrs}', end=" ")
        print(f": ({types}) -> {result.type}")
    print(f"  return %out : {result.type}\n}}")


def emit_printer(element):
    """Defines @print_ELEMENT, which prints the bits of each component."""
    part, size, parts = TYPES[element]
    bits = "i1" if element == "i1" else f"i{8 * size}"
    print(f'func.func @"print_{element}"(%all: tensor<?x{element}>) {{')
    print(f"""  %0 = arith.constant 0 : index
  %1 = arith.constant 1 : index
  %size = tensor.dim %all, %0 : tensor<?x{element}>
  scf.for %i = %0 to %size step %1 {{
    %x = tensor.extract %all[%i] : tensor<?x{element}>""")
    for name in ("re", "im") if parts == 2 else ("x",):
        value = f"%{name}"
        if parts == 2:
            print(f"    {value} = complex.{name} %x : {element}")
        if part != bits:
            cast = (
                "builtin.unrealized_conversion_cast" if "u" in part else "arith.bitcast"
            )
            print(f"    {value}b = {cast} {value} : {part} to {bits}")
            value += "b"
        if size < 8:
            print(f"    {value}w = arith.extui {value} : {bits} to i64")
            value += "w"
        print(f"    llvm.call @print({value}) : (i64) -> ()")
    print("  }\n  return\n}")


def emit_main(cases):
    print(PRELUDE)
    for element in TYPES:
        emit_printer(element)
    for number, (_, _, inputs, result) in enumerate(cases):
        print(f"func.func @run{number}() {{")
        for i, each in enumerate(inputs):
            print(f"  %{i} = {each.constant()}")
        names = ", ".join(f"%{i}" for i in range(len(inputs)))
        types = ", ".join(each.type for each in inputs)
        flat = f"tensor<{math.prod(result.shape)}x{result.element}>"
        unsized = f"tensor<?x{result.element}>"
        if result.shape:
            groups = [list(range(len(result.shape)))]
            flatten = f"collapse_shape %out {groups}"
        else:
            flatten = "expand_shape %out [] output_shape [1]"
        print(f"  %out = call @case{number}({names}) : ({types}) -> {result.type}")
        if len(result.shape) != 1:
            print(f"  %flat = tensor.{flatten} : {result.type} into {flat}")
        name = "%out" if len(result.shape) == 1 else "%flat"
        print(f"""  %all = tensor.cast {name} : {flat} to {unsized}
  call @"print_{result.element}"(%all) : ({unsized}) -> ()
  return
}}""")
    print("func.func @main() {")
    for number in range(len(cases)):
        print(f"  call @run{number}() : () -> ()")
    print("  return\n}")


def main(mode):
    cases = [*bitcast_cases(BITCASTS), *pack_cases(["f32", "f16", "i32", "i64", "i1"])]
    if mode in ("constants", "folded"):
        # Folding is cheap enough for every pair of types as well.
        numbers = [element for element in TYPES if element != "i1"]
        cases += bitcast_cases(list(itertools.combinations(numbers, 2)))
        cases += pack_cases(TYPES)
    for number, case in enumerate(cases):
        if mode == "printed":
            print(*(f"{int(word):x}" for word in case[-1].bits.flat), sep="\n")
        else:
            emit_function(number, case, mode)
    if mode == "program":
        emit_main(cases)


main(sys.argv[1])
