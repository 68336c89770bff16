"""`mlir-endian audit` with the tools of a newer MLIR.

`utils/run-tests native-N s390x-N` runs these, and names the platform.
"""

import os

from .audit_support import AuditCase, run

PLATFORM = os.environ["ENDIAN_TEST_PLATFORM"]
VERSION = PLATFORM.partition("-")[2]


class NewerAuditTest(AuditCase):
    def test_passes_are_not_understood_and_other_options_are(self):
        self.write("pass.mlir", run("mlir-opt %s --convert-arith-to-spirv"))
        self.write("option.mlir", run("mlir-opt %s --split-input-file"))
        for platform in (PLATFORM, f"native-{VERSION}"):
            self.assertRegex(
                self.endian("audit", "--platform", platform, ".").stdout,
                rf"\Apass.mlir:.*on MLIR 19, and mlir-opt is of MLIR {VERSION};.*\n\Z",
            )
