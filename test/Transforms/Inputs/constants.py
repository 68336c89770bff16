"""Prints seeded random constants of every kind of element, spelled one way.

usage: constants.py builtin|little|big|resource

`little` and `big` are #endian.dense. The bytes come from Python's integers.
"""

import random
import sys

WIDTHS = [1, 2, 7, 8, 9, 16, 24, 32, 33, 48, 64, 65, 72, 128, 136, 4096, 5003]
# The element type, and the bits and bytes of a component.
TYPES = [(f"i{bits}", bits, (bits + 7) // 8) for bits in WIDTHS] + [
    ("ui16", 16, 2),
    ("index", 63, 8),
    ("f8E5M2", 8, 1),
    ("f16", 16, 2),
    ("bf16", 16, 2),
    ("tf32", 19, 4),
    ("f32", 32, 4),
    ("f64", 64, 8),
    ("f80", 80, 10),
    ("f128", 128, 16),
    ("complex<i24>", 24, 3),
    ("complex<f32>", 32, 4),
    ("complex<f128>", 128, 16),
]


def draw(element, bits):
    if element == "f80":  # Only with its integer bit set is it canonical.
        return random.getrandbits(bits) | 1 << 63 | 1 << 64
    return random.getrandbits(bits)


def spell_list(element, values):
    words = [hex(value) for value in values]
    if element.startswith("complex"):
        words = [f"({re}, {im})" for re, im in zip(words[::2], words[1::2])]
    return f"dense<[{', '.join(words)}]>"


def spell_bytes(values, size, order):
    return b"".join(value.to_bytes(size, order) for value in values).hex().upper()


def main(mode):
    random.seed(3)
    blobs = []
    for element, bits, size in TYPES:
        for count in (11, 16):
            parts = 2 if element.startswith("complex") else 1
            values = [draw(element, bits) for _ in range(count * parts)]
            if mode == "builtin" and element.endswith(("f80", "f128", "f128>")):
                # MLIR 19 rounds the floats of a list to doubles.
                literal = f'dense<"0x{spell_bytes(values, size, "little")}">'
            elif mode == "builtin":
                literal = spell_list(element, values)
            elif mode == "resource":
                name = f"constant_{len(blobs)}"
                alignment = min(1 << (size - 1).bit_length(), 16)
                digits = spell_bytes([alignment], 4, "little")
                blobs.append(
                    f'{name}: "0x{digits}{spell_bytes(values, size, "little")}"'
                )
                literal = f"dense_resource<{name}>"
            elif bits == 1:
                packed = sum(value << i for i, value in enumerate(values))
                literal = f'#endian.dense<"0x{spell_bytes([packed], 2, "little")}">'
            else:
                order = "big " if mode == "big" else ""
                literal = f'#endian.dense<{order}"0x{spell_bytes(values, size, mode)}">'
            print(f'"t.op"() {{v = {literal} : tensor<{count}x{element}>}} : () -> ()')
    if blobs:
        print("{-# dialect_resources: { builtin: {", ",\n".join(blobs), "} } #-}")


main(sys.argv[1])
