"""The guilty line of a plain program, among correct code that reinterprets bytes."""

import json
import tempfile
import unittest
from pathlib import Path

from mlir_endian.debugger import source
from mlir_endian.explain import guilt, listing

from ..support import CommandTest
from . import planted

LINES = planted.lines_of(planted.PROGRAM)


class ProgramTest(CommandTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.platform = planted.build_program("s390x", Path(folder.name), "-g")

    def explain(self, bug, platform=None):
        words = f"--platform={platform or self.platform}", "program", bug
        return json.loads(
            self.endian("diff", "--json", *words, input="", status=1).stdout
        )

    def guilty_lines(self, report):
        self.assertTrue(report["source"][0]["guilty"])
        return [each["line"] for each in report["source"] if each["guilty"]]

    def test_only_the_true_line_is_guilty(self):
        for bug in ("bit-field", "fwrite", "out-parameter", "status"):
            with self.subTest(bug):
                report = self.explain(bug)
                self.assertEqual(self.guilty_lines(report), [LINES[bug]])
                self.assertIn("raw bytes", report["advice"])

    def test_the_sign_of_char_is_no_matter_of_raw_bytes(self):
        report = self.explain("char")
        self.assertEqual(self.guilty_lines(report), [LINES["char"]])
        self.assertEqual(report["source"][0]["value"]["test"], "204")
        self.assertIsNone(report["advice"])

    def test_missing_debug_information_is_named(self):
        report = self.explain(
            "memcpy", planted.build_program("s390x", self.plain_folder)
        )
        self.assertEqual((report["source"], report["advice"]), ([], None))
        self.assertIn("program has no debug information", report["notes"][0])


class SourceTextTest(CommandTest):
    def test_what_a_line_names(self):
        text = (
            "\ufeffuint16_t *low = f(&whole, a * b, p[i++], /* no */\r\n"
            '  *(const char *)&x, u.parts[0], "not this");\r\n'
        )
        found = source.accesses(str(self.write("a.cpp", text)), 1)
        roles = {each.text: each.role for each in found}
        self.assertEqual(roles["low"], "assigned")
        self.assertEqual(roles["whole"], "addressed")
        self.assertEqual(roles["*(const char *)&x"], "read")
        self.assertEqual(roles["u.parts[0]"], "read")
        self.assertFalse({"f", "* b", "p[i++]", "no", "this"} & roles.keys())


class OutputTest(unittest.TestCase):
    def test_the_symptom_is_not_in_the_references_output(self):
        for reference, target in (b"1\n260\n", b"1\n0\n"), (b"x 26\n", b"x 2\n"):
            symptom = guilt.symptom(reference, target)
            self.assertIn(symptom, b"\n" + target)
            self.assertNotIn(symptom, b"\n" + reference)

    def test_a_reordering_keeps_the_operands(self):
        def listing_of(first, second, operands):
            return [f"%0 = a.{first}", f"%1 = a.{second}", f"%2 = a.sub {operands}"]

        reference = listing_of("x", "y", "%0, %1")
        for target, expected in [
            (listing_of("y", "x", "%1, %0"), True),
            (listing_of("y", "x", "%0, %1"), False),
            (listing_of("x", "y", "%1, %0"), False),
        ]:
            self.assertEqual(listing.is_reordering(reference, target), expected)
        self.assertFalse(listing.is_reordering(["5", "7"], ["7", "5"]))
