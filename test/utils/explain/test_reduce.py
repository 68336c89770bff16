"""`mlir-endian diff --reduce` keeps the difference, and little else."""

import signal
import subprocess

from .. import ROOT
from ..support import COMMAND, WIDE, CommandTest

FUNCTION = """// A comment.
func.func @f{0}(%a: i32) -> tensor<2xi32> {{
  %0 = arith.addi %a, %a : i32
  %1 = arith.muli %0, %a : i32
  %2 = arith.constant {1} : tensor<2xi32>
  return %2 : tensor<2xi32>
}}
"""
RESOURCES = """{-# dialect_resources: { builtin: {
  w: "0x040000000500000006000000",
  unused: "0x040000000100000001000000"
} } #-}
"""
HARMLESS = "".join(FUNCTION.format(n, "dense<1>") for n in range(6))
GUILTY = FUNCTION.format("", "dense_resource<w>")
LARGE = "// -----\n".join([HARMLESS, HARMLESS + GUILTY + RESOURCES, HARMLESS])
OPT = ("--stock", "mlir-opt", "--split-input-file", "--convert-arith-to-spirv")


class ReduceTest(CommandTest):
    platform = "s390x"

    def setUp(self):
        super().setUp()
        self.output = self.folder / "small one.mlir"
        self.reduce = ("diff", f"--platform={self.platform}", "--reduce")
        self.reduce += ("-o", self.output.name)

    def test_the_result_is_small_and_is_a_test_that_differs(self):
        self.endian(*self.reduce, "--time-limit=600", *OPT, input=LARGE, status=1)
        self.assertEqual(
            self.output.read_text().splitlines(),
            [
                "// RUN: mlir-opt --split-input-file --convert-arith-to-spirv <%s",
                "func.func @f(%a: i32) -> tensor<2xi32> {",
                "  %2 = arith.constant dense_resource<w> : tensor<2xi32>",
                "  return %2 : tensor<2xi32>",
                "}",
                "{-# dialect_resources: { builtin: {",
                '  w: "0x040000000500000006000000"',
                "} } #-}",
            ],
        )
        options = (f"--platform={self.platform}", "--stock", "--compare")
        result = self.endian("lit", *options, self.output, status=1)
        self.assertIn("DIVERGED", result.stdout)


class LimitsTest(CommandTest):
    def reduce(self, *options):
        return "diff", "--reduce", "-o", "out.mlir", *options

    def test_with_no_time_the_input_is_the_best_result(self):
        result = self.endian(
            *self.reduce("--time-limit=0", "--stock", "mlir-opt"), input=WIDE, status=1
        )
        self.assertIn("when the time was up", result.stdout)
        self.assertEqual((self.folder / "out.mlir").read_text(), WIDE)

    def test_an_interruption_leaves_the_best_result_so_far(self):
        self.write("a.mlir", LARGE)
        output = self.folder / "out.mlir"
        with subprocess.Popen(
            [*COMMAND, *self.reduce(*OPT, "a.mlir")],
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
        ) as process:
            self.wait_until(lambda: output.exists() and output.stat().st_size < 3000)
            process.send_signal(signal.SIGTERM)
        self.assertEqual(process.returncode, 128 + signal.SIGTERM)
        self.assertEqual(
            {f.name for f in self.folder.iterdir()}, {"a.mlir", "out.mlir"}
        )
        self.assertIn("dense_resource<w>", output.read_text())
        self.endian("run", *OPT, output)

    def test_bad_requests_write_nothing(self):
        self.write("a.mlir", WIDE)
        for expected, *words in [
            ("needs -o FILE", "--reduce"),
            ("need --reduce", "-o", "out.mlir"),
            ("is an input", "--reduce", "-o", "./a.mlir"),
            ("a folder that exists", "--reduce", "-o", "no/out.mlir"),
            ("expected seconds", "--reduce", "-o", "out.mlir", "--time-limit=soon"),
        ]:
            self.assert_one_line(expected, "diff", *words, "mlir-opt", "a.mlir")
        self.endian(*self.reduce("--platform=native", "mlir-opt", "a.mlir"))
        self.assertEqual([file.name for file in self.folder.iterdir()], ["a.mlir"])
        self.assertEqual((self.folder / "a.mlir").read_text(), WIDE)

    def test_no_input_is_taken_for_the_output(self):
        source = self.write("out.mlir", WIDE)
        self.write("a.mlir", "// RUN: cat %S/out.mlir | mlir-opt\n")
        with source.open() as file:
            for word, how in [
                ("mlir-opt", {"stdin": file}),
                ("mlir-opt", {"input": WIDE}),
                ("a.mlir", {}),
            ]:
                result = self.endian(*self.reduce("--stock", word), status=2, **how)
                self.assertIn("input, so choose another file", result.stderr)
        self.assertEqual(source.read_text(), WIDE)

    def test_an_input_that_the_test_writes_among_the_sources(self):
        mine = self.write("made.mlir", "mine\n")
        script = "// RUN: cat %s > %S/made.mlir\n// RUN: mlir-opt %S/made.mlir\n"
        self.write("a.mlir", script + WIDE)
        self.endian(*self.reduce("--stock", "a.mlir"), status=1)
        self.assertIn("i24", (self.folder / "out.mlir").read_text())
        self.assertEqual(mine.read_text(), "mine\n")

    def test_bytecode_is_refused(self):
        bytecode = ROOT / "test/Carriers/Bytecode/Inputs/constants.x86-64.mlirbc"
        self.assert_one_line("is text", *self.reduce("--stock", "mlir-opt", bytecode))
        self.assertEqual(list(self.folder.iterdir()), [])
