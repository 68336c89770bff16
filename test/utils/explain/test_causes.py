"""`mlir-endian diff` tells byte order from the other ways that processors differ."""

import concurrent.futures
import json
import re
import unittest

from mlir_endian.explain import symptoms
from mlir_endian.platform import platforms

from .. import ROOT
from ..support import CommandTest

#: Harmless, but the audit reports it, so a guess would blame it.
DECOY = """
llvm.func @decoy(%v: vector<4xi8>) -> i32 {
  %r = llvm.bitcast %v : vector<4xi8> to i32
  llvm.return %r : i32
}
"""

BITCAST = """
llvm.func @main() -> i32 {
  %v = llvm.mlir.constant(dense<[5, 0, 0, 0]> : vector<4xi8>) : vector<4xi8>
  %r = llvm.call @decoy(%v) : (vector<4xi8>) -> i32
  llvm.return %r : i32
}
"""

PUNNING = r"""
llvm.mlir.global internal constant @text("\05\00\00\00") {alignment = 4}
llvm.func @main() -> i32 {
  %p = llvm.mlir.addressof @text : !llvm.ptr
  %r = llvm.load %p : !llvm.ptr -> i32
  llvm.return %r : i32
}
"""

#: C's own library tells the hosts apart, beside a blob that is read rightly.
NETWORK_ORDER = """
llvm.mlir.global constant @k(dense_resource<w> : tensor<1xi32>) : !llvm.array<1 x i32>
llvm.func @htonl(i32) -> i32
llvm.func @main() -> i32 {
  %p = llvm.mlir.addressof @k : !llvm.ptr
  %k = llvm.load %p : !llvm.ptr -> i32
  %five = llvm.mlir.constant(5 : i32) : i32
  %sum = llvm.add %k, %five : i32
  %r = llvm.call @htonl(%sum) : (i32) -> i32
  llvm.return %r : i32
}
{-# dialect_resources: { builtin: { w: "0x0400000000000000" } } #-}
"""

NAN = r"""
llvm.mlir.global internal constant @format("%f\0A\00")
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @divide(%x: f64) -> f64 {
  %r = llvm.fdiv %x, %x : f64
  llvm.return %r : f64
}
llvm.func @main() {
  %zero = llvm.mlir.constant(0.0 : f64) : f64
  %r = llvm.call @divide(%zero) : (f64) -> f64
  %p = llvm.mlir.addressof @format : !llvm.ptr
  llvm.call @printf(%p, %r) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, f64) -> i32
  llvm.return
}
"""

#: LLVM 19 has no f16 for SystemZ.
HALF = """
llvm.mlir.global @half(1.5 : f16) : f16
llvm.func @main() -> f32 {
  %p = llvm.mlir.addressof @half : !llvm.ptr
  %h = llvm.load %p : !llvm.ptr -> f16
  %r = llvm.fpext %h : f16 to f32
  llvm.return %r : f32
}
"""

#: LLVM 19 for SystemZ lets the copies of these two arguments overlap.
OVERLAP = """
!row = vector<3xi64>
llvm.func @first(%a: !row, %b: !llvm.array<1 x !row>) -> i64 {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %row = llvm.extractvalue %b[0] : !llvm.array<1 x !row>
  %difference = llvm.sub %a, %row : !row
  %r = llvm.extractelement %difference[%zero : i32] : !row
  llvm.return %r : i64
}
llvm.func @main() -> i64 {
  %a = llvm.mlir.constant(dense<7> : !row) : !row
  %b = llvm.mlir.constant(dense<2> : vector<1x3xi64>) : !llvm.array<1 x !row>
  %r = llvm.call @first(%a, %b) : (!row, !llvm.array<1 x !row>) -> i64
  llvm.return %r : i64
}
"""


class LinesTest(unittest.TestCase):
    def kind(self, reference, test):
        found = symptoms.find([(reference, test)])
        return found and found[0].name

    def test_what_is_not_byte_order(self):
        for reference, test, kind in [
            ("( 1, -nan, nan )", "( 1, nan, -nan )", "nan-sign"),
            ("constant 0xFFC00000 : f32", "constant 0x7FC00000 : f32", "nan-sign"),
            ("ret half 0xHFE00", "ret half 0xH7E00", "nan-sign"),
            ("( 0.841471, 2 )", "( 0.84147, 2 )", "rounding"),
            ("1", "0.999999", "rounding"),
            ("", "LLVM ERROR: Cannot select: 0x2aa0: f32 = bf16_to_fp", "back-end"),
            ("", "JIT session error: Symbols not found: [ __truncsfhf2 ]", "back-end"),
            ("", "error: <inline asm>:1:2: invalid instruction", "back-end"),
        ]:
            with self.subTest(test):
                self.assertEqual(self.kind(reference, test), kind)

    def test_a_wrong_value_is_never_excused(self):
        for reference, test in [
            ("( -nan, 1 )", "( nan, 16777216 )"),
            ("( -nan, 1.5 )", "( 1.5, -nan )"),
            ("-nan", "inf"),
            ("", ""),
            ("1.5", "nan"),
            ("( 0.841471, 1.5 )", "( 0.84147, 6.89649e-41 )"),
            ("( 1.00001, 1.00002 )", "( 1.00002, 1.00001 )"),
            ("16777216", "16777217"),
            ("constant 0x7FC00000 : f32", "constant 0x0000C07F : f32"),
            ("", "LLVM ERROR: out of memory"),
            ("-nan\n1", "nan\n256"),
        ]:
            with self.subTest(test):
                self.assertIsNone(self.kind(reference, test))


class ProgramsCase(CommandTest):
    platform, runner = "s390x", "mlir-cpu-runner"

    def report(self, *words, **options):
        diff = ("diff", "--json", f"--platform={self.platform}")
        return json.loads(self.endian(*diff, *words, status=1, **options).stdout)

    def explain(self, program, result, *options):
        run = (self.runner, "-e", "main", f"--entry-point-result={result}")
        return self.report(*options, *run, self.write("a.mlir", program + DECOY))


class ProgramsTest(ProgramsCase):
    def explain_file(self, name):
        """Its header has the command, and the command that takes its output."""
        text = (ROOT / f"test/utils/Inputs/causes/run-{name}.mlir").read_text()
        header = dict(re.findall(r"// (ARGS|THEN): (?:mlir-cpu-runner)?(.*)", text))
        words = header["ARGS"].split()
        if "THEN" in header:
            reference = f"--platform={platforms.load(self.platform).reference}"
            text = self.endian("run", reference, "mlir-opt", *words, input=text).stdout
            words = header["THEN"].split()
        return self.report(self.runner, *words, input=text)

    def test_memory_and_calling_conventions(self):
        cases = {
            "abi-beside-blob": ("calling-convention", "of cabs"),
            "bit-field": ("memory-punning", "with i16 little-endian"),
            "complex-libm": ("calling-convention", "of cabs"),
            "limbs": ("memory-punning", "little-endian in memory"),
            "mask-bits": ("memory-punning", "with i1 little-endian"),
            "narrow-argument": ("calling-convention", "signext"),
            "odd-width-slot": ("memory-punning", "i17"),
            "slot-width": ("memory-punning", "with i64 little-endian"),
        }
        with concurrent.futures.ThreadPoolExecutor(2) as pool:
            reports = list(pool.map(self.explain_file, cases))
        for (name, (kind, words)), report in zip(cases.items(), reports):
            with self.subTest(name):
                self.assertEqual(report["kind"], kind)
                self.assertIn(words, report["cause"])
                self.assertNotIn("getRawData", report["advice"])

    def test_a_bitcast_even_with_stock_tools(self):
        report = self.explain(BITCAST, "i32", "--stock")
        self.assertEqual(report["kind"], "bitcast")
        self.assertEqual(report["operation"], "llvm.bitcast")
        self.assertIn("drop --stock and give --legalize-bitcast", report["advice"])

    def test_punning(self):
        report = self.explain(PUNNING, "i32")
        self.assertEqual(report["kind"], "memory-punning")
        self.assertEqual(report["operation"], "llvm.load")

    def test_what_no_experiment_shows_is_no_cause(self):
        report = self.explain(NETWORK_ORDER, "i32")
        self.assertEqual((report["kind"], report["cause"]), (None, None))
        subjects = [text.partition(":")[0] for text in report["ruled_out"]]
        self.assertLessEqual(
            {"resource blobs", "bitcasts alone", "type punning"}, {*subjects}
        )
        kinds = [suspect["kind"] for suspect in report["suspects"]]
        self.assertEqual(kinds, ["calling-convention"])
        self.assertEqual(report["pattern"], "bytes reversed in groups of 4")
        self.assertNotIn("getRawData", report["advice"])

    def test_the_sign_of_a_nan(self):
        self.assertEqual(self.explain(NAN, "void")["kind"], "nan-sign")


class BackEndTest(ProgramsCase):
    def test_a_gap_in_the_back_end(self):
        report = self.explain(HALF, "f32")
        self.assertEqual(report["kind"], "back-end")
        self.assertIn("lacks", report["cause"])

    def test_a_miscompile(self):
        report = self.explain(OVERLAP, "i64")
        self.assertEqual(report["kind"], "back-end")
        self.assertIn("right with --O3", report["cause"])
