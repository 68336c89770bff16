"""The order of blobs in memory: what `lit` finds out, and what it can be told."""

import csv
import time

from mlir_endian.platform import platforms

from ..support import ROOT, SuiteTest

INPUTS = ROOT / "test/Carriers/Resources/Inputs"

#: The importer wraps a file's bytes, which have to come out unchanged.
FILE = r'module attributes {sample.file = "\01\00\00\00" : tensor<1xi32>} {}'
UNCHANGED = '"0x0400000001000000"'

#: foo-opt doubles the host's numbers: 200, or on s390x with these bytes 0xC8000000.
WEIGHTS = """module attributes {foo.weights = dense_resource<w> : tensor<1xi32>} {}
{-# dialect_resources: { builtin: { w: "0x04000000C8000000" } } #-}"""
AS_HOST, AS_LITTLE = '"0x0400000090010000"', '"0x0400000090000000"'

CLEARED = """sh -c 'env -i "$(command -v "$0")" "$@"' """


class BlobTest(SuiteTest):
    def platform(self, base, *lines):
        """One that has foo-opt, and has our test plugins as its libraries."""
        built = platforms.load(base)
        tools = built.endian_file("examples", "foo-opt", "bin")
        libraries = built.endian_file("test", "lib")
        head = f"inherit = {base}", f"tool_dirs = {tools}", f"library_dir = {libraries}"
        file = self.plain_folder / f"{base}.ini"
        file.write_text("\n".join(("[platform]", *head, *lines)))
        return file


class GuessTest(BlobTest):
    def test_every_pipeline_that_one_order_suits_passes_with_no_option(self):
        with (INPUTS / "pipelines.tsv").open() as table:
            rows = [row for row in csv.reader(table, delimiter="\t") if len(row) == 6]
        opt = "mlir-opt --load-pass-plugin=%mlir_lib_dir/Patterns.so"
        expected, orders = {}, {}
        for number, (passes, *_, host, little) in enumerate(rows[1:]):
            commands = [
                f"{opt} -p 'builtin.module({','.join(part.split())})'"
                for part in passes.split("|")
            ]
            commands[0] += " %s"
            if passes.split()[-1].startswith(("read-", "export-")):
                # The row is about t.out. What such a pass leaves beside it may differ.
                commands[-1] += " --mlir-elide-elementsattrs-if-larger=0"
                commands[-1] += " --mlir-elide-resource-strings-if-larger=0"
            text = (INPUTS / "input.mlir").read_text()
            self.write(
                name := f"{number}.mlir", f"// RUN: {' | '.join(commands)}\n{text}"
            )
            expected[name] = "PASS" if "right" in (host, little) else "DIVERGED"
            if host != little:
                orders[name] = {"Patterns.so": "host" if host == "right" else "little"}
        reference = f"--reference={self.platform('native')}"
        target = f"--platform={self.platform('s390x')}"
        self.assertEqual(self.verdicts(target, reference, ".", status=1), expected)
        self.assertEqual([*expected.values()].count("PASS"), 25)
        reported = {
            test["name"].split(" :: ")[1]: test["endian"]["blob_orders"]
            for test in self.report["tests"]
        }
        self.assertEqual({name: reported[name] for name in orders}, orders)
        self.assertIn("Patterns.so needed both orders", self.last.stdout)


class OptionTest(BlobTest):
    def test_run_takes_the_option_or_the_platforms_key(self):
        def doubled(platform, *options):
            command = (
                "run",
                f"--platform={platform}",
                *options,
                "foo-opt",
                "--foo-double",
            )
            return self.endian(*command, input=WEIGHTS).stdout

        self.assertIn(
            AS_LITTLE, doubled(self.platform("s390x"), "--blob-memory=little")
        )
        keyed = self.platform("s390x", "blob_memory = little")
        self.assertIn(AS_LITTLE, doubled(keyed))
        self.assertIn(AS_HOST, doubled(keyed, "--blob-memory=host"))

    def test_a_bad_key(self):
        platform = f"--platform={self.platform('s390x', 'blob_memory = big')}"
        self.assert_one_line("must be host or little", "run", platform, "mlir-opt")

    def test_lit_under_an_empty_environment_and_its_cache(self):
        self.write(
            "suite/a.mlir",
            f"// RUN: {CLEARED} mlir-opt"
            " --load-dialect-plugin=%mlir_lib_dir/TestDialects.so"
            " '--pass-pipeline=builtin.module(sample-import)' %s | FileCheck %s\n"
            f"// CHECK: {UNCHANGED}\n{FILE}\n",
        )
        words = f"--platform={self.platform('s390x')}", "--cache=cache", "suite"
        # A file that has only just been written may still be changing.
        time.sleep(0.05)
        for _ in range(2):
            self.assertEqual(self.verdicts(*words), {"a.mlir": "PASS"})
            self.assertIn("TestDialects.so needed little for 1 test", self.last.stdout)
        self.assertIn("1 verdicts are cached", self.last.stdout)
        verdicts = self.verdicts(*words, "--blob-memory=host", status=1)
        self.assertEqual(verdicts, {"a.mlir": "FAIL"})
