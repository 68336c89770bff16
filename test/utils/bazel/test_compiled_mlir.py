"""A workspace that builds its own MLIR has the repairs compiled against that."""

import shutil

from .real_bazel import PACKAGES, BazelTest


class OwnMLIRTest(BazelTest):
    def test_programs_and_shared_libraries_get_them(self):
        shutil.copy(PACKAGES / "own-mlir/mlir.BUILD", self.workspace / "third_party")
        self.add_package("more")
        self.folder = self.plain_folder
        self.build(
            "//tests:wide.mlir.test", "//more:through_library", "//more:from_library"
        )
        self.assertTrue(list(self.folder.glob("out/s390x/**/libMLIREndian.a")))
        for options, verdict in ((), "PASS"), (("--stock",), "DIVERGED"):
            status = int(verdict != "PASS")
            verdicts = self.verdicts("--compare", *options, "out/s390x", status=status)
            self.assertEqual(list(verdicts.values()), [verdict] * 3)
        self.check_what_cannot_get_them()

    def check_what_cannot_get_them(self):
        """This shares the build, since the repairs take long to compile."""
        self.add_package("unrepairable")
        tool = "//tools:my-opt"
        for targets, arguments, message in (
            ([tool, "//unrepairable:IR"], [], "more than one MLIR: .*unrepairable:IR"),
            (["//unrepairable:optimized"], [], "libIR.a in another configuration"),
            ([tool], ["--copt=-flto"], "compiled for link-time optimization"),
        ):
            with self.subTest(message):
                said = self.build(*targets, arguments=arguments, status=2)
                self.assertRegex(said, message)
