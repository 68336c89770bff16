"""What stands in the way of a workspace's build is named, and never passed over."""

import os

from mlir_endian.project import workspace

from ..support import CommandTest
from .real_bazel import BazelTest


class ObstacleTest(BazelTest):
    def test_each_is_an_error(self):
        self.add_package("blocked")
        forced = "--noincompatible_enable_cc_toolchain_resolution"
        for target, arguments, message in (
            ("by_transition", [], "/plain was built for x86-64, and would stand in"),
            ("by_bare_compiler", [], "/program was built for x86-64"),
            ("other_mlir", [], "libMLIRIR.a is not the MLIR of platform 'native'"),
            ("plain", [forced, "--crosstool_top=//own:gcc"], "forces .* //own:gcc"),
        ):
            with self.subTest(target):
                said = self.build(f"//blocked:{target}", arguments=arguments, status=2)
                self.assertRegex(said, message)
                self.assert_one_line("has not finished", "lit", "out/s390x")

    def test_a_workspace_without_modules_gets_no_file(self):
        (self.workspace / "MODULE.bazel").unlink()
        self.append("WORKSPACE", "")
        self.append("BUILD", 'cc_test(name = "order", srcs = ["order.c"])\n')
        self.append("order.c", "int n = 1;\nint main(void) { return !*(char *)&n; }\n")
        self.append(".bazelrc", "build --linkopt=-fuse-ld=gold\n")
        arguments = ["-c", "opt", "--max_idle_secs", "100"]
        before = self.sources()
        self.build("//:all", arguments=arguments)
        self.assertEqual(self.sources(), before)
        verdicts = self.verdicts("--compare", "out/s390x", status=1)
        self.assertEqual(verdicts, {"order": "DIVERGED"})

    def test_outputs_may_change_their_kind_and_lie_in_the_workspace(self):
        self.add_package("blocked")
        self.folder = self.workspace
        for kind in ("link", "folder", "file", "folder"):
            with self.subTest(kind):
                self.build("//blocked:reads_all", arguments=[f"--define=kind={kind}"])
                self.assertEqual(os.listdir(self.workspace / "blocked/kept"), ["notes"])
                verdicts = self.verdicts("out/s390x")
                self.assertEqual(verdicts, {"blocked/reads_all": "PASS"})
        self.assertEqual(list(self.workspace.glob("out/**/BUILD*")), [])


class ChoiceTest(CommandTest):
    def test_a_project_with_both_is_cmakes_until_a_label_is_named(self):
        self.write("WORKSPACE", "")
        self.assertTrue(workspace.is_meant(self.folder, []))
        self.write("CMakeLists.txt", "")
        self.assertFalse(workspace.is_meant(self.folder, []))
        self.assertFalse(workspace.is_meant(self.folder, ["my-opt", "lib/all"]))
        for label in ("//tests/...", ":my-opt", "tests/...", "@llvm-project//mlir"):
            self.assertTrue(workspace.is_meant(self.folder, [label]), label)
