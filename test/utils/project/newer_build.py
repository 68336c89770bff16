"""`build` and `--platform-python` with a newer MLIR, from another release of Debian."""

import os

from ..harness.test_python import PRINT_BYTES
from ..support import ROOT, SuiteTest
from .test_build import TOOLS

PLATFORM = os.environ["ENDIAN_TEST_PLATFORM"]
NEWER = f"--platform={PLATFORM}"


class NewerTest(SuiteTest):
    def test_a_project_that_knows_nothing_of_us(self):
        self.folder = self.plain_folder
        self.endian("build", NEWER, "-B", "out", ROOT / "test/utils/Inputs/unaware")
        self.assertEqual(
            self.verdicts("--compare", f"out/{PLATFORM}/test"),
            {f"{name}.mlir": "PASS" for name in (*TOOLS, "plugin")},
        )

    def test_the_platforms_python(self):
        words = (NEWER, "--platform-python", "python3", "-c", PRINT_BYTES)
        said = self.endian("diff", *words, status=1, input="").stdout
        self.assertRegex(said, "(?s)0100.*0001")
