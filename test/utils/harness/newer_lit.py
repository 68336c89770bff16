"""The harness with the lit and the tools of a newer LLVM.

`utils/run-tests native-N s390x-N` runs these, and names the platform.
"""

import os

from ..support import WIDE, SuiteTest
from . import test_verdicts

PLATFORM = os.environ["ENDIAN_TEST_PLATFORM"]
NEWER = f"--platform={PLATFORM}"
AGREES = "// RUN: mlir-opt %s\nmodule {}\n"


class VerdictsTest(test_verdicts.Verdicts):
    platform = PLATFORM


VerdictsTest.add_suites(are_newer=True)


class NewerLitTest(SuiteTest):
    def test_verdicts_and_reports(self):
        self.write("a.mlir", AGREES)
        self.write("b.mlir", "// XFAIL: *\n" + AGREES)
        options = (NEWER, "--compare", "--xunit-xml-output=out.xml", ".")
        self.assertEqual(
            self.verdicts(*options, status=1), {"a.mlir": "PASS", "b.mlir": "XPASS"}
        )
        self.assertIn("endian.compared", (self.folder / "out.xml").read_text())
        self.assertEqual(self.report["__version__"][0], int(PLATFORM.split("-")[1]))

    def test_times_agree_though_a_wrapper_starts_the_reference(self):
        self.write("a.mlir", "// RUN: mlir-opt %s --cse --mlir-timing\nmodule {}\n")
        self.assertEqual(self.verdicts(NEWER, "--compare", "."), {"a.mlir": "PASS"})

    def test_a_generated_site_config_is_compared_with_its_own_version(self):
        self.write("source/a.mlir", "// RUN: mlir-opt --version | grep version\n")
        self.endian("site-config", NEWER, "source", "-o", "out/lit.site.cfg.py")
        self.assertEqual(self.verdicts("--compare", "out"), {"a.mlir": "PASS"})
        self.assertIn(PLATFORM.replace("s390x", "with native"), self.last.stdout)

    def test_unsupported(self):
        self.write("a.mlir", "// RUN: mlir-opt %s && false\n")
        self.write("b.mlir", "// UNSUPPORTED: true\n" + AGREES)
        options = (
            NEWER,
            "--compare",
            "--unsupported=a.mlir",
            "--unsupported-not=b.mlir",
        )
        self.assertEqual(
            self.verdicts(*options, "."), {"a.mlir": "UNSUPPORTED", "b.mlir": "PASS"}
        )

    def test_only_the_reference_updates_a_test(self):
        self.write(
            "a.mlir", f"// RUN: mlir-opt %s -o %t\n// RUN: diff %t %s.expected\n{WIDE}"
        )
        expected = self.write("a.mlir.expected", "outdated\n")
        self.folder = self.folder.rename(self.plain_folder / "suite")
        expected = self.folder / expected.name
        options = (NEWER, "--stock", "--update-tests", ".")
        for verdict in ("FAIL", "DIVERGED"):
            self.assertEqual(self.verdicts(*options, status=1), {"a.mlir": verdict})
            self.assertIn("dense<[1, 2]>", expected.read_text())
        self.assertEqual(
            self.verdicts(NEWER, "--update-tests", "."), {"a.mlir": "PASS"}
        )

    def test_a_time_limit_in_either_place(self):
        self.write("a.mlir", "// RUN: sleep 100000\n")
        for owner in ("config", "lit_config"):
            self.write("lit.local.cfg", f"{owner}.maxIndividualTestTime = 1\n")
            self.assertEqual(self.verdicts(NEWER, ".", status=1), {"a.mlir": "TIMEOUT"})

    def test_the_cache(self):
        self.write("a.mlir", "// RUN: cat %s | mlir-opt > %t\n// RUN: diff %t %t\n")
        for cached in (0, 1):
            self.verdicts(NEWER, "--compare", f"--cache={self.plain_folder}/cache", ".")
            self.assertEqual(self.report["endian"]["cached"], cached)
