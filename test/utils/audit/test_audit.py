"""What `mlir-endian audit` prints, and its status."""

import json
import shutil

from mlir_endian.platform import platforms

from .audit_support import CAST, OPT, WIDE, AuditCase, blob, graph, run


class OutputTest(AuditCase):
    def test_says_what_is_not_understood(self):
        self.write("test.mlir", run("mlir-opt %s --pack"))
        self.write("README", "Text.")
        self.write("a.npy", b"\x93NUMPY\x01\x00")
        result = self.endian("audit", ".")
        self.assertIn("test.mlir:1:23: warning: not understood: 'pack'", result.stdout)
        self.assertRegex(result.stderr, "read: 3\n.*order: 0\n.*not understood: 2\n")
        self.assertEqual(
            self.endian("audit", "--list", ".").stdout, "a.npy\ntest.mlir\n"
        )
        self.assertIn("not understood", self.endian("audit", "README").stdout)
        document = json.loads(self.endian("audit", "--json", ".").stdout)
        self.assertEqual(document["not_understood"], ["a.npy", "test.mlir"])

    def test_repaired_only_where_the_tools_load_the_plugin(self):
        self.write("Inputs/a.mlir", WIDE)
        for tool, advice in [
            ("mlir-opt", "repaired by the plugin"),
            ("mlir-translate", "repaired by the harness's copy of mlir-translate"),
            ("foo-opt", "'foo-opt' is not known to load"),
            ("%stock-mlir-opt", "'%stock-mlir-opt' is not known to load"),
            ("env MLIR_ENDIAN_STOCK=1 mlir-opt", "is not known to load"),
            ("true && foo-opt", "could not be checked"),
        ]:
            self.write("test.mlir", run(f"{tool} %S/Inputs/a.mlir | FileCheck %s"))
            records = json.loads(self.endian("audit", "--json", ".").stdout)["findings"]
            (record,) = (r for r in records if r["kind"] == "hex-literal")
            self.assertEqual(record["file"], "Inputs/a.mlir")
            self.assertIn(advice, record["advice"])
            self.assertEqual(record["repaired"], advice.startswith("repaired"))

    def test_a_platform_shows_what_its_tools_are(self):
        self.write("own.ini", "[platform]\ninherit = native\ntool_dirs = bin\n")
        self.write_script("bin/script-opt")
        real = platforms.load("native").tool_dirs[0] / "mlir-opt"
        (self.folder / "bin/renamed").symlink_to(real)
        (self.folder / "bin/mlir-opt").symlink_to(shutil.which("true"))
        for tool in ("renamed", "script-opt", "mlir-opt"):
            self.write("test.mlir", run(f"{tool} %s") + WIDE)
            output = self.endian("audit", "--platform=own.ini", "test.mlir").stdout
            self.assertEqual("repaired by the plugin" in output, tool == "renamed")

    def test_fail_on(self):
        for content, statuses in [
            (OPT + CAST, [0, 0]),
            (OPT + WIDE, [1, 0]),
            (OPT + blob("dense_resource<w> : tensor<3xi32>"), [1, 1]),
            (run("foo-opt %s"), [1, 1]),
        ]:
            self.write("test.mlir", content)
            for options in ([], ["--list"]):
                for level, status in zip(("any", "unrepaired"), statuses):
                    with self.subTest(content, options=options, level=level):
                        fail_on = f"--fail-on={level}"
                        self.endian("audit", *options, fail_on, ".", status=status)

    def test_prints_like_a_compiler(self):
        self.write("test.mlir", f"{OPT}{CAST}  dense<1.0> : tensor<2xtf32>")
        result = self.endian("audit", "test.mlir")
        note, warning = result.stdout.splitlines()
        self.assertRegex(note, r"^test.mlir:2:6: note: .* endian-legalize-bitcast")
        self.assertRegex(warning, r"^test.mlir:3:3: warning: .*; repaired by the plug")

    def test_list_has_tests_and_models_but_not_inputs(self):
        self.write("Inputs/x", b"ML\xefR")
        self.write("reads.mlir", "// RUN: mlir-opt %S/Inputs/x")
        self.write("endian-le-specific.mlir", OPT + CAST)
        self.write("model.pb", graph(3))
        self.assertEqual(
            self.endian("audit", "--list", ".").stdout, "model.pb\nreads.mlir\n"
        )

    def test_json(self):
        self.write("test.mlir", "\n" + blob("dense_resource<w> : tensor<3xi32>"))
        document = json.loads(self.endian("audit", "--json", ".").stdout)
        self.assertEqual(document["sensitive"], ["test.mlir"])
        (finding,) = document["findings"]
        self.assertEqual((finding["line"], finding["column"]), (2, 1))
        self.assertIs(finding["repaired"], False)
        self.assertIn("has 8 bytes, but its type needs 12", finding["message"])

    def test_trouble_takes_one_line(self):
        self.write("cut.pb", graph(3)[:-2])
        for path, cause in (("cut.pb", "cut short"), ("missing", "no file")):
            result = self.endian("audit", path, status=2)
            self.assertIn(cause, result.stderr.splitlines()[0])
            self.assertNotIn("Traceback", result.stderr)
