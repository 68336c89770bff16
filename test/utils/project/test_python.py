"""`--platform-python`."""

from ..support import SuiteTest

PRINT_BYTES = "import numpy; print(numpy.int16(1).tobytes().hex())"


class PythonTest(SuiteTest):
    def test_run_and_diff(self):
        words = ("--platform=s390x", "--platform-python", "python3", "-c", PRINT_BYTES)
        self.assertEqual(self.endian("run", *words).stdout, "0001\n")
        said = self.endian("diff", *words, status=1, input="").stdout
        self.assertRegex(said, "(?s)0100.*0001")

    def test_each_way_of_asking_for_python(self):
        self.write("Inputs/order.py", "import sys\nORDER = sys.byteorder\n")
        script = "#!/usr/bin/env python3\nimport order\nprint(order.ORDER)\n"
        self.write("Inputs/script", script).chmod(0o755)
        self.write("script.mlir", "// RUN: %S/Inputs/script\n")
        self.write("name.mlir", "// RUN: python %S/Inputs/script\n")
        self.write("substitution.mlir", "// RUN: %python %S/Inputs/script\n")
        self.write("same.mlir", "// RUN: %python -c 'import fractions; print(1)'\n")
        words = ("--platform=s390x", "--compare", "--platform-python", ".")
        verdicts = self.verdicts(*words, status=1)
        self.assertEqual(verdicts.pop("same.mlir"), "PASS")
        self.assertEqual(list(verdicts.values()), ["DIVERGED"] * 3)
        self.assertEqual(self.report["endian"]["host_python"], 0)
        self.assertRegex(self.last.stdout, "diff .*--platform-python")
        self.assertFalse((self.folder / "Inputs/__pycache__").exists())

    def test_a_platform_of_ones_own(self):
        self.write("own.ini", "[platform]\ninherit = s390x\nsysroot = .\n")
        words = ("--platform=own.ini", "--platform-python", "python3")
        self.assert_one_line("python3 in tool_dirs", "run", *words)
