"""The guide for Bazel, and the rule of lit.bzl, with a real Bazel."""

import shutil

from ..support import ROOT, ReaderTest
from .real_bazel import BazelTest


class GuideTest(BazelTest, ReaderTest):
    def test_the_guide(self):
        self.folder = self.plain_folder
        tools = f"{self.variables['PATH'].partition(':')[0]}:{ROOT / 'utils'}"
        self.follow("docs/guides/test-my-workspace.md", tools, **self.variables)


class RuleTest(BazelTest):
    def test_each_file_on_each_platform_and_all_in_shards(self):
        shutil.rmtree(self.workspace)
        shutil.copytree(ROOT / "test/utils/Inputs/bazel-rule", self.workspace)
        test = "test", f"--override_module=mlir_endian={ROOT / 'utils/bazel'}"
        self.assertIn("5 tests pass", self.bazel(*test, "//...").stdout)
        logs = self.workspace / "bazel-testlogs/tests"
        for shard in "12":
            text = (logs / f"sharded/shard_{shard}_of_2/test.xml").read_text()
            self.assertEqual(text.count("<testcase "), 1, text)
        # No result is cached, since a platform may have changed.
        again = self.bazel(*test, "//tests:wide-hex.mlir.native")
        self.assertIn("Executed 1 out of 1 test", again.stdout)
        stock = "--test_arg=-Dendian_stock=true", "//tests:blob.mlir.s390x"
        self.bazel(*test, *stock, status=3)
        self.assertIn("83886080", (logs / "blob.mlir.s390x/test.xml").read_text())
