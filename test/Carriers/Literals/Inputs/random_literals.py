"""Writes seeded random constants, and what MLIR has to print for them.

usage: random_literals.py SEED MLIR_VERSION FOLDER

FOLDER gets input.mlir, and the CHECK lines hex.txt for the hex form of every
constant and decimal.txt for the list form of the integer ones. They are worked
out with Python's integers alone.
"""

import math
import random
import sys
from pathlib import Path

seed, version, folder = int(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3])
rng = random.Random(seed)

FLOATS = {
    **dict.fromkeys(["f8E5M2", "f8E4M3FN", "f8E5M2FNUZ", "f8E4M3FNUZ"], 8),
    **{"f8E4M3B11FNUZ": 8, "bf16": 16, "f16": 16, "tf32": 19},
    **{"f32": 32, "f64": 64, "f80": 80, "f128": 128},
}
WIDTHS = [*range(1, 138), 191, 192, 193, 256, 4096, *rng.sample(range(257, 1500), 3)]
SHAPES = [(2,), (3,), (9,), (2, 3), (3, 1, 2)]


def storage_bytes(name, bits):
    return 4 if name == "tf32" and version < 20 else (bits + 7) // 8


def random_bits(name, bits):
    if name not in ("f80", "f128"):
        return rng.choice([0, 1, 2**bits - 1, *[rng.getrandbits(bits)] * 9])
    # Vast exponents take long to print. An f80 must have its integer bit set.
    top = rng.getrandbits(1) << 15 | 0x3FFF + rng.randrange(-300, 300)
    return top << (bits - 16) | rng.getrandbits(bits - 16) | (name == "f80") << 63


def spell(name, bits, value):
    if name in FLOATS:
        return f"0x{value:X}"
    if bits == 1:
        return "true" if value else "false"
    is_negative = not name.startswith("u") and value >> (bits - 1)
    return str(value - 2**bits if is_negative else value)


def nest(words, shape):
    if not shape:
        return words[0]
    step = len(words) // shape[0]
    rows = (nest(words[i : i + step], shape[1:]) for i in range(0, len(words), step))
    return f"[{', '.join(rows)}]"


class Constant:
    def __init__(self, name, bits, is_complex, shape, is_splat):
        self.name, self.bits, self.is_complex = name, bits, is_complex
        self.shape, self.is_splat = shape, is_splat
        self.element = f"complex<{name}>" if is_complex else name
        self.elements = []
        # Equal elements would print as a splat.
        while len(set(self.elements)) < (1 if is_splat else 2):
            self.elements = [
                tuple(random_bits(name, bits) for _ in range(1 + is_complex))
                for _ in range(1 if is_splat else math.prod(shape))
            ]

    def type(self, shape=None):
        return f"tensor<{''.join(f'{n}x' for n in shape or self.shape)}{self.element}>"

    def as_list(self):
        words = [
            ",".join(spell(self.name, self.bits, part) for part in element)
            for element in self.elements
        ]
        words = [f"({word})" if self.is_complex else word for word in words]
        return words[0] if self.is_splat else nest(words, self.shape)

    def as_hex(self):
        parts = [part for element in self.elements for part in element]
        if self.bits == 1 and not self.is_complex and version < 23:
            number = sum(part << index for index, part in enumerate(parts))
            number *= 255 if self.is_splat else 1
            data = number.to_bytes((len(parts) + 7) // 8, "little")
        else:
            size = storage_bytes(self.name, self.bits)
            data = b"".join(part.to_bytes(size, "little") for part in parts)
        return f'"0x{data.hex().upper()}"'


lines, hex_checks, decimal_checks = [], [], []


def add(constant, keyword, prefix, type_):
    # Stock MLIR garbles lists of complex<i1>, and in the same way on any host.
    is_garbled = constant.bits == 1 and constant.is_complex
    for literal in (constant.as_hex(), constant.as_list())[: 2 - is_garbled]:
        label = f'"t.n{len(lines)}"() {{v = {keyword}<{prefix}'
        lines.append(f"{label}{literal}> : {type_}}} : () -> ()")
        if not constant.is_splat:
            hex_checks.append(f"CHECK{{LITERAL}}: {label}{constant.as_hex()}>")
        if constant.name not in FLOATS and not is_garbled:
            decimal_checks.append(f"CHECK{{LITERAL}}: {label}{constant.as_list()}>")


types = [*FLOATS.items(), ("index", 64)]
types += [(f"{rng.choice(['i', 'si', 'ui']) if w > 1 else 'i'}{w}", w) for w in WIDTHS]
for name, bits in types:
    for is_complex in (False, True) if name != "index" else (False,):
        shape = rng.choice(SHAPES) if bits < 256 else (2,)
        full = Constant(name, bits, is_complex, shape, False)
        add(full, "dense", "", full.type())
        splat = Constant(name, bits, is_complex, rng.choice([(), (3,), (99999,)]), True)
        add(splat, "dense", "", splat.type())
        values = Constant(name, bits, is_complex, (3,), False)
        add(values, "sparse", "[[0], [3], [258]], ", values.type((300,)))

folder.mkdir(parents=True, exist_ok=True)
(folder / "input.mlir").write_text("\n".join(lines) + "\n")
(folder / "hex.txt").write_text("\n".join(hex_checks) + "\n")
(folder / "decimal.txt").write_text("\n".join(decimal_checks) + "\n")
