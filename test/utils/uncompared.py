"""Shows which tests had no little-endian tool to compare their output with."""

from pathlib import Path

import lit.Test

UNCOMPARED = lit.Test.ResultCode("UNCOMPARED", "Checked but Not Compared", False)


class Format:
    """In such a test the CHECK lines, which stock x86-64 MLIR gave, stand alone."""

    def __init__(self, inner):
        self.inner = inner

    def getTestsInDirectory(self, *arguments):
        return self.inner.getTestsInDirectory(*arguments)

    def getTestsForPath(self, *arguments):
        return self.inner.getTestsForPath(*arguments)

    def execute(self, test, lit_config):
        result = self.inner.execute(test, lit_config)
        text = Path(test.getSourcePath()).read_bytes()
        if result.code is lit.Test.PASS and b"%reference-" in text:
            result.code = UNCOMPARED
        return result
