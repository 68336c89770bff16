"""Python is the platform's, wherever that can run the test."""

import sys

from ..support import SuiteTest

PRINT_BYTES = "import numpy; print(numpy.int16(1).tobytes().hex())"
ORDER = "import order\nprint(order.ORDER)\n"

#: The tests need psutil on this machine, and no platform has it.
OPTIONAL = "try:\n    import psutil\nexcept ImportError:\n    exit('no psutil')\n"


class PythonTest(SuiteTest):
    def test_run_and_diff(self):
        words = ("--platform=s390x", "python3", "-c", PRINT_BYTES)
        self.assertEqual(self.endian("run", *words).stdout, "0001\n")
        said = self.endian("diff", "--platform-python", *words, status=1, input="")
        self.assertRegex(said.stdout, "(?s)0100.*0001")

    def test_each_way_of_asking_for_python(self):
        self.write("Inputs/order.py", "import sys\nORDER = sys.byteorder\n")
        self.write("Inputs/env", f"#!/usr/bin/env python3\n{ORDER}").chmod(0o755)
        self.write("Inputs/path", f"#!{sys.executable} -s\n{ORDER}").chmod(0o755)
        self.write("Inputs/optional.py", OPTIONAL)
        again = "import os, sys; os.execv(sys.executable, sys.argv[1:])"
        cases = {
            "env": ("%S/Inputs/env", "DIVERGED"),
            "path": ("%S/Inputs/path", "DIVERGED"),
            "substitution": ("%python %S/Inputs/env", "DIVERGED"),
            "same": (f"%python -c '{again}' %python -c 'print(1)'", "PASS"),
            "built-in": ("cat %s | diff - %s", "HOST_ONLY"),
            "package": ("%python -c '__import__(\"psutil\")'", "UNSTABLE"),
            "optional": ("%python %S/Inputs/optional.py", "UNSTABLE"),
        }
        for name, (command, _) in cases.items():
            self.write(f"{name}.mlir", f"// RUN: {command}\n")
        self.assertEqual(
            self.verdicts("--platform=s390x", "--compare", ".", status=1),
            {f"{name}.mlir": verdict for name, (_, verdict) in cases.items()},
        )
        self.assertEqual(self.report["endian"]["host_python"], 2)
        self.assertFalse((self.folder / "Inputs/__pycache__").exists())

    def test_this_machines_python_can_be_ruled_out(self):
        self.write("a.mlir", "// RUN: %python -c 'import psutil'\n")
        self.assertEqual(self.verdicts("--platform=s390x", "."), {"a.mlir": "UNSTABLE"})
        self.assertRegex(self.last.stdout, r"Byte Order:\n  .* a.mlir\n")
        words = ("--platform=s390x", "--platform-python", ".")
        self.assertEqual(self.verdicts(*words, status=1), {"a.mlir": "FAIL"})
        self.assertIn("No module named 'psutil'", self.last.stdout)

    def test_a_platform_that_has_no_python(self):
        self.write("own.ini", "[platform]\ninherit = s390x\nsysroot = .\n")
        self.write("a.mlir", "// RUN: %python -c ''\n")
        verdicts = self.verdicts("--platform=own.ini", "a.mlir")
        self.assertEqual(verdicts, {"a.mlir": "UNSTABLE"})
        words = ("--platform=own.ini", "--platform-python", "python3")
        self.assert_one_line("python3 in tool_dirs", "run", *words)
