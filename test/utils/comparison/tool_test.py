"""Compares commands of one small C program, which is built for both platforms."""

import subprocess

from ..support import SuiteTest

#: With these, the program is taken for a tool that has MLIR and the repairs.
MARKS = """
const char marks[] = "builtin.module builtin.unrealized_conversion_cast "
                     "mlir-endian is linked into this tool";
"""


class ToolTest(SuiteTest):
    source, flags = "", ()
    sides = ("--platform=s390x.ini", "--reference=native.ini")

    def setUp(self):
        super().setUp()
        for name, compiler in ("native", "gcc"), ("s390x", "s390x-linux-gnu-gcc"):
            (folder := self.plain_folder / name).mkdir()
            build = [compiler, "-w", *self.flags, "-xc", "-", "-o", folder / "tool"]
            subprocess.run(build, input=(self.source + MARKS).encode(), check=True)
            text = f"[platform]\ninherit = {name}\ntool_dirs = {folder}\n"
            self.write(f"{name}.ini", text)

    def check(self, cases):
        """`cases` has a RUN line and its verdict for each name."""
        for name, (command, _) in cases.items():
            self.write(f"{name}.mlir", f"// RUN: {command}\n")
        expected = {f"{name}.mlir": verdict for name, (_, verdict) in cases.items()}
        status = int("DIVERGED" in expected.values())
        verdicts = self.verdicts(*self.sides, "--compare", ".", status=status)
        self.assertEqual(verdicts, expected, self.last.stdout)
