"""What varies on the reference cannot be compared, and hides nothing that is steady."""

import random
import unittest

from mlir_endian.comparison import Agreement, agreement_of

SAME, UNSTABLE, DIFFERENT = Agreement


class JudgeTest(unittest.TestCase):
    def test_cases(self):
        pointers = [b"at 0x10: [1, 2]\n", b"at 0x7f20: [1, 2]\n"]
        shuffled = [b"a\nb\nc\n", b"b\na\nc\n"]
        tasks = [b"t1 a 5\nt1 b 6\n", b"t2 b 6\nt2 a 5\n"]
        ragged = [b"go\nwait x\n5\n", b"go\nwait y z\n5\n"]
        for target, samples, right in [
            (b"at 0x30: [1, 2]\n", pointers, UNSTABLE),
            (b"at 0x30: [2, 1]\n", pointers, DIFFERENT),
            (b"at 0x30: [1, 2, 3]\n", pointers, DIFFERENT),
            (b"at 0x30: [1, 2]\nmore\n", pointers, DIFFERENT),
            (b"", pointers, DIFFERENT),
            (b"b\na\nc\n", shuffled, SAME),
            (b"c\nb\na\n", shuffled, DIFFERENT),
            (b"c\nb\na\n", [*shuffled, b"c\na\nb\n"], UNSTABLE),
            (b"<c, a, b>\n", [b"<a, b, c>\n", b"<a, c, b>\n"], UNSTABLE),
            (b"<a, b, d>\n", [b"<a, b, c>\n", b"<a, c, b>\n"], DIFFERENT),
            (b"t9 b 6\nt9 a 5\n", tasks, UNSTABLE),
            (b"t9 b 5\nt9 a 6\n", tasks, DIFFERENT),
            (b"t9 b 600\nt9 a 500\n", tasks, DIFFERENT),
            (b"c\nb\nb\n", shuffled, DIFFERENT),
            (b"b\na\n", [b"a\nb\n"] * 2, DIFFERENT),
            (b"go\nwait w\n5\n", ragged, UNSTABLE),
            (b"go\nwait w\n6\n", ragged, DIFFERENT),
            (b"3\n", [b"1\n", b"2\n"], UNSTABLE),
            (b"\0c\1", [b"\0a\1", b"\0b\1"], UNSTABLE),
            (b"\0c\2", [b"\0a\1", b"\0b\1"], DIFFERENT),
            (b"\0ccc\1", [b"\0a\1", b"\0bb\1"], UNSTABLE),
            (b"\0ccc\2", [b"\0a\1", b"\0bb\1"], DIFFERENT),
        ]:
            with self.subTest(target=target):
                self.assertEqual(agreement_of(target, samples), right)

    def test_no_wrong_value_hides_among_varying_ones(self):
        generator = random.Random(1)

        def show(values):
            words = (hex(generator.getrandbits(40)) if v is None else v for v in values)
            return "".join(f"{w}{e}" for w, e in zip(words, ends)).encode()

        for _ in range(300):
            values = [generator.choice([None, 0, 1, 2]) for _ in range(12)] + [7]
            ends = [generator.choice([", ", "\n"]) for _ in values]
            samples = [show(values) for _ in range(3)]
            self.assertEqual(
                agreement_of(show(values), samples),
                UNSTABLE if None in values else SAME,
            )
            at = generator.choice([i for i, v in enumerate(values) if v is not None])
            values[at] = (values[at] + 1) % 3
            self.assertEqual(agreement_of(show(values), samples), DIFFERENT)
