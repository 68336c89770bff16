"""`mlir-endian doctor`, on the real builds and on broken copies of them."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]


class DoctorTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="it's a ")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def doctor(self, *platforms, root=ROOT, tool=(), **environment):
        flags = [f"--platform={platform}" for platform in platforms]
        result = subprocess.run(
            [sys.executable, root / "utils" / "mlir-endian", "doctor", *flags, *tool],
            env={**os.environ, **environment},
            capture_output=True,
            text=True,
        )
        self.assertNotIn("Traceback", result.stderr)
        return result.returncode, result.stdout + result.stderr

    def expect_problem(self, settings, pattern):
        file = self.folder / "broken.ini"
        file.write_text(f"[platform]\n{settings}\n")
        status, report = self.doctor(file)
        self.assertRegex(report, pattern)
        self.assertEqual(status, 1)

    def test_both_platforms_are_healthy(self):
        status, report = self.doctor("native", "s390x")
        self.assertTrue(report.endswith("Everything works.\n"), report)
        self.assertEqual(status, 0)
        for piece in ("emulator", "plugin", "round trip", "mlir-translate", "warm"):
            self.assertRegex(report.partition("platform s390x")[2], f"ok +{piece}")

    def test_a_missing_emulator(self):
        self.expect_problem(
            "inherit = s390x\nemulator = qemu-absent",
            r"problem +emulator: 'qemu-absent' is not .*\n +to mend: .*qemu-user",
        )

    def test_a_plugin_that_does_not_load(self):
        (self.folder / "lib").mkdir()
        (self.folder / "lib" / "EndianPlugin.so").write_text("not a library")
        self.expect_problem(
            "inherit = native\nendian_prefix = .",
            r"problem +plugin: .*did not load.*\n +to mend: .*endian_prefix",
        )

    def test_wrong_values_despite_a_plugin_that_loads(self):
        (self.folder / "mlir-opt").write_text(
            "#!/bin/sh\ncase $* in\n*--version) echo LLVM version 19.1.7;;\n"
            "*--show-dialects) echo builtin,endian;;\n*) echo 83886080;;\nesac\n"
        )
        (self.folder / "mlir-opt").chmod(0o755)
        self.expect_problem(
            "inherit = native\ntool_dirs = .", "problem +round trip: the test .* fails"
        )

    def test_the_repairs_of_a_tool(self):
        def ask(tool, **environment):
            return self.doctor("s390x", tool=[tool], **environment)

        status, report = ask("mlir-opt")
        self.assertRegex(
            report, r"ok +hex literals: active\n(.*\n)* +ok +bytecode: act"
        )
        self.assertEqual(status, 0)
        status, report = ask("mlir-opt", MLIR_ENDIAN_KEEP_CODE="1")
        self.assertRegex(report, "problem +hex literals: inactive: MLIR_ENDIAN_KEEP")
        self.assertRegex(report, "ok +resources: active")
        self.assertEqual(status, 1)

        own = ROOT / "build/s390x/examples/foo-opt/bin/foo-compile"
        status, report = ask(own)
        self.assertIn("resources: active", report)
        self.assertNotIn("TensorFlow", report)
        self.assertIn("no repair is active", ask(own, MLIR_ENDIAN_STOCK="1")[1])
        self.assertRegex(ask("mlir-cat")[1], "problem .* contains MLIR")

    def test_a_bad_platform_file(self):
        self.expect_problem("colour = red", "problem +description: .*unknown key")

    def test_an_unknown_platform(self):
        status, report = self.doctor("vax")
        self.assertRegex(report, r"\Amlir-endian: error: unknown platform 'vax'.*\n\Z")
        self.assertEqual(status, 2)

    def test_nothing_is_set_up(self):
        cache = self.folder / "cache"
        for place, state in (("src", "problem"), ("share/mlir-endian/src", "warning")):
            shutil.copytree(ROOT / "utils", self.folder / place / "utils")
            _, report = self.doctor(
                "s390x", root=self.folder / place, MLIR_ENDIAN_CACHE=str(cache)
            )
            self.assertRegex(report, f"{state} .*\n +to mend: .*mlir-endian setup")
            self.assertFalse(cache.exists() or (self.folder / place / "build").exists())
