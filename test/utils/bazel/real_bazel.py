"""What the tests with a real Bazel share."""

import functools
import os
import shutil
import subprocess

from mlir_endian.platform import platforms

from ..support import ROOT, SuiteTest

PACKAGES = ROOT / "test/utils/Inputs/bazel-packages"


@functools.cache
def _bazel_folder():
    script = ROOT / "utils/bazel/get-offline-bazel"
    return subprocess.check_output([script], text=True).strip()


class BazelTest(SuiteTest):
    """Has a copy of the example, and a Bazel whose files go with the test's."""

    def setUp(self):
        super().setUp()
        self.workspace = self.plain_folder / "my-workspace"
        shutil.copytree(ROOT / "examples/my-workspace", self.workspace)
        home = self.plain_folder / "home"
        home.mkdir()
        self.variables = {
            "PATH": f"{_bazel_folder()}{os.pathsep}{os.environ['PATH']}",
            "LLVM_S390X": str(platforms.load("s390x").library_dir.parent),
            "LLVM_X86_64": str(platforms.load("native").library_dir.parent),
            "TEST_TMPDIR": str(home),
        }
        self.addCleanup(self.bazel, "clean", "--expunge")

    def bazel(self, *arguments, status=0):
        return self.endian(
            *arguments,
            command=["bazel"],
            cwd=self.workspace,
            env=self.variables,
            status=status,
        )

    def build(self, *targets, arguments=(), status=0):
        """Returns what it printed on stderr."""
        words = ["-B", "out", *(f"--target={each}" for each in targets)]
        return self.endian(
            "build",
            *words,
            self.workspace,
            *arguments,
            env=self.variables,
            status=status,
        ).stderr

    def add_package(self, name):
        shutil.copytree(PACKAGES / name, self.workspace / name)

    def append(self, name, text):
        with (self.workspace / name).open("a") as file:
            file.write(text)

    def sources(self):
        return {file: file.lstat().st_mtime_ns for file in self.workspace.rglob("*")}
