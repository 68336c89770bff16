"""`mlir-endian build` and `lit` on a workspace, with a real Bazel."""

import re
import shlex
import shutil
import socket
import time

from .real_bazel import BazelTest

VERDICTS = {
    "wide.mlir": "PASS",
    "tests/magic_test": "DIVERGED",
    "more/cases/Setting.Arguments": "PASS",
    "more/cases/Setting.Variables": "PASS",
    "more/cases/Setting.Folders": "PASS",
    "more/cases/Setting.Sources": "PASS",
    "more/cases/Setting.Prebuilt": "UNSTABLE",
    "more/mode_test": "PASS",
    "more/optimized_mode_test": "DIVERGED",
    # The tool that made their data ran during the build, and as s390x.
    "more/cases/Generated.ByAction": "DIVERGED",
    "more/cases/Generated.ByGenrule": "DIVERGED",
    "more/through_library": "PASS",
    "more/empty": "UNRESOLVED",
    "a.test": "PASS",
    "b.test": "PASS",
    "both.test": "PASS",
}


class WorkspaceTest(BazelTest):
    def test_from_a_checkout_to_verdicts(self):
        """One build serves all the steps, since Bazel is slow to start."""
        self.add_package("more")
        shutil.copy("/bin/true", self.workspace / "more/prebuilt")
        service = socket.create_server(("127.0.0.1", 0))
        self.addCleanup(service.close)
        address = f"grpc://127.0.0.1:{service.getsockname()[1]}"
        self.append(
            ".bazelrc",
            f"build --remote_cache={address} --bes_backend={address}\n"
            "build --action_env=FOR_ACTIONS=too --nobuild_runfile_manifests\n"
            "test --test_arg -v --test_env=FROM_RC --test_env=FROM_RC=yes\n"
            "test --test_env=OWN=overruled --test_tag_filters=-gpu\n",
        )
        before = self.sources()
        self.build("//...", "-//more:unwanted")
        self.check_verdicts()
        self.assertEqual(self.sources(), before)
        service.setblocking(False)
        self.assertRaises(BlockingIOError, service.accept)
        for step in (
            self.check_stock,
            self.check_known_and_cache,
            self.check_edits,
        ):
            with self.subTest(step.__name__):
                step()

    def check_verdicts(self):
        self.assertEqual(self.verdicts("--compare", "out/s390x", status=1), VERDICTS)
        said = self.last.stdout
        self.assertIn("//more:suite_a :: both.test", said)
        self.assertIn("//more:suite_b :: both.test", said)
        self.assertRegex(said, "Left out sh_test targets.*: 1")
        self.assertRegex(said, "Left out targets whose filter matches no test: 1")
        self.assertIn("more/prebuilt is a program of this machine", said)
        self.assertIn("Left out tests that only native has: 1", said)
        commands = set(re.findall(r"(?m)^  (.* diff .*)", said))
        self.assertEqual(len(commands), 4)
        for command in commands:
            explained = self.endian(command=shlex.split(command), status=1).stdout
            self.assertIn("The first command of the test that differs", explained)
            self.assertIn("s390x and native differ", explained)

    def check_stock(self):
        paths = "out/s390x/tests/wide.mlir.test", "out/s390x/more/through_library"
        verdicts = self.verdicts("--compare", "--stock", *paths, status=1)
        self.assertEqual(list(verdicts.values()), ["DIVERGED"] * 2)
        said = self.endian("diff", "--stock", paths[0], status=1).stdout
        self.assertIn(f"{self.workspace}/tests/wide.mlir:4", said)
        self.assertIn("hex literal of i24", said)

    def check_known_and_cache(self):
        self.write("known", "tests/magic_test: it prints a word in the host's order\n")
        options = "--compare", "--known=known", "--cache=cache", "out/s390x/tests"
        expected = {"wide.mlir": "PASS", "tests/magic_test": "KNOWN"}
        deadline = time.monotonic() + 60
        while "1 verdicts are cached" not in self.last.stdout:
            self.assertLess(time.monotonic(), deadline)
            self.assertEqual(self.verdicts(*options), expected)
        self.append("tests/wide.mlir", "// CHECK: absent\n")
        self.assertEqual(self.verdicts(*options, status=1)["wide.mlir"], "FAIL")

    def check_edits(self):
        source = self.workspace / "tests/MagicTest.cpp"
        source.write_text(source.read_text().replace('%x\\n", magic', 'read\\n"'))
        self.build("//tests:magic_test")
        self.bazel("clean")
        verdicts = self.verdicts("--compare", "out/s390x")
        self.assertEqual(verdicts, {"tests/magic_test": "PASS"})
        source.write_text("no C++")
        self.assertIn("Bazel cannot build", self.build("//tests:magic_test", status=2))
        self.assert_one_line("has not finished; run: ", "lit", "--compare", "out/s390x")
