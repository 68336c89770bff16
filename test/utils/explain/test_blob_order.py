"""`diff` finds out the order of blobs in memory, and never asks for it."""

import json

from mlir_endian.platform import platforms

from ..harness.test_blob_memory import INPUTS, BlobTest


class BlobOrderTest(BlobTest):
    def diff(self, *words, status):
        reference = f"--reference={self.platform('native')}"
        target = f"--platform={self.platform('s390x')}"
        result = self.endian("diff", "--json", target, reference, *words, status=status)
        return json.loads(result.stdout)

    def test_a_command_that_needs_little_and_its_debugger(self):
        plugin = platforms.load("native").endian_file("test", "lib", "Patterns.so")
        opt = "mlir-opt", f"--load-pass-plugin={plugin}", INPUTS / "input.mlir"
        report = self.diff(*opt, "-p", "builtin.module(read-little)", status=1)
        self.assertEqual(report["kind"], "blob-order")
        self.assertIn("Patterns.so needs 'little'", report["cause"])
        line = report["debug"].replace(" --gdb ", " --gdb -batch -ex continue ")
        self.assertIn("exited normally", self.endian(line, command=["sh", "-c"]).stdout)

    def test_a_test_with_either_order(self):
        run = "// RUN: mlir-opt --load-pass-plugin=%mlir_lib_dir/Patterns.so %s -p "
        text = (INPUTS / "input.mlir").read_text()
        self.write("host.mlir", f"{run}'builtin.module(read-cast)'\n{text}")
        self.write("little.mlir", f"{run}'builtin.module(read-little)'\n{text}")
        self.assertEqual(self.diff("host.mlir", status=0)["verdict"], "same")
        report = self.diff("little.mlir", status=1)
        self.assertEqual((report["test"], report["kind"]), ("PASS", "blob-order"))
