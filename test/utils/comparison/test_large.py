"""Output of any size gets the same judgement, and is never all in memory."""

import itertools
import random
import re
import tracemalloc
import unittest
from unittest import mock

from mlir_endian.comparison import Agreement, Difference, variation
from mlir_endian.comparison.content import Content

SAME, UNSTABLE, DIFFERENT = Agreement


def in_pieces(data, size):
    return Content(lambda: (data[i : i + size] for i in range(0, len(data), size)))


class ContentTest(unittest.TestCase):
    def test_where_it_is_cut_changes_no_replacement(self):
        words = [b"/a/b", b"/a/b/c", b"qemu: x", b"\n", b" ", b"y" * 300]
        data = (
            b"".join(random.Random(1).choices(words, k=6000)) + b"dump" + b"z" * 99999
        )
        for pattern in map(
            re.compile, (rb"/a/b(/c)?", rb"(?m)^qemu: .*\n", rb"(?s)dump.*")
        ):
            for size in (997, 70001, len(data)):
                replaced = in_pieces(data, size).replacing(pattern, lambda _: b"<>")
                self.assertEqual(bytes(replaced), pattern.sub(b"<>", data))

    def test_memory_does_not_grow(self):
        def output(path, last):
            piece = (b"x" * 9999 + path) * 100
            whole = Content(lambda: itertools.chain([piece] * 100, [last]))
            return whole.replacing_words({path: b"<tools>"})

        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        reference, wrong = output(b"/native", b" 1\n"), output(b"/s390x", b" 2\n")
        self.assertEqual(output(b"/s390x", b" 1\n"), reference)
        difference = Difference("stdout", mock.Mock(command="tool"), wrong, [reference])
        self.assertRegex(
            difference.describe(("a", "b")), r"-x*<tools> 1\n +\+x*<tools> 2"
        )
        self.assertTrue(difference.target.endswith(b"> 2\n"))
        self.assertLess(tracemalloc.get_traced_memory()[1], reference.size / 5)


@mock.patch.object(variation, "_PART", 2000)
class InPartsTest(unittest.TestCase):
    def judge(self, show, wrong):
        """`show` makes an output of some values, in a way that varies."""
        values = list(range(1000, 9000))
        samples = [in_pieces(show(values), 5000) for _ in range(3)]
        right = in_pieces(show(values), 3000)
        self.assertEqual(variation.agreement_of_contents(right, samples), UNSTABLE)
        values[wrong] = 7
        changed = in_pieces(show(values), 3000)
        self.assertEqual(variation.agreement_of_contents(changed, samples), DIFFERENT)

    def test_a_wrong_value_is_found(self):
        chance = random.Random(1)

        def address():
            return b"0x%x" % chance.getrandbits(chance.choice([32, 48]))

        for name, show in {
            "one address": lambda vs: address() + b"".join(b"\n%d" % v for v in vs),
            "many": lambda vs: b"".join(b"%s: %d\n" % (address(), v) for v in vs),
            "one line": lambda vs: b"".join(b"%s %d " % (address(), v) for v in vs),
            "shuffled": lambda vs: b"".join(
                b"%d\n" % v for v in chance.sample(vs, len(vs))
            ),
            "binary": lambda vs: (
                chance.randbytes(8) + b"".join(b"%4d\0" % v for v in vs)
            ),
        }.items():
            with self.subTest(name):
                self.judge(show, wrong=7000)
