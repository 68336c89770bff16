"""The rule of lit.bzl, with Bazel's test protocol played by hand."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from mlir_endian.bazel.runfiles import Runfiles
from mlir_endian.errors import UserError
from mlir_endian.platform import platforms

from .. import ROOT

UTILS = ROOT / "utils"
EXAMPLE = ROOT / "test/utils/Inputs/bazel-rule"


class BazelCase(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="it's a ")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.environment = {
            "TEST_SRCDIR": str(self.folder / "runfiles"),
            "TEST_WORKSPACE": "main",
            "TEST_TARGET": "//tests:some/name",
            "TEST_TMPDIR": str(self.folder / "tmp"),
            "XML_OUTPUT_FILE": str(self.folder / "test.xml"),
        }

    def use_manifest(self, text):
        (self.folder / "MANIFEST").write_text(text)
        self.environment["RUNFILES_MANIFEST_ONLY"] = "1"
        self.environment["RUNFILES_MANIFEST_FILE"] = str(self.folder / "MANIFEST")


class RunfilesTest(BazelCase):
    def test_a_windows_manifest(self):
        self.use_manifest(
            "main/tests/a.mlir.bat C:/b/execroot/bazel-out/x64/bin/tests/a.mlir.bat\r\n"
            "main/tests/a.mlir D:\\my work\\tests\\a.mlir\r\n"
            "main/tests2/b.mlir D:/elsewhere/tests2/b.mlir\r\n"
            " main/tests/a\\sb.mlir D:\\bmy work\\btests\\ba b.mlir\r\n"
            "llvm/bin/foo-opt.exe C:/b/external/llvm/bin/foo-opt.exe\r\n"
        )
        files = Runfiles(self.environment)
        self.assertEqual(
            files.folders(files.package),
            ["D:/my work/tests", "C:/b/execroot/bazel-out/x64/bin/tests"],
        )
        self.assertEqual(files.file("tests/a b.mlir"), "D:/my work/tests/a b.mlir")
        self.assertEqual(files.folders("../llvm/bin"), ["C:/b/external/llvm/bin"])
        with self.assertRaisesRegex(UserError, "have no 'test'"):
            files.folders("test")

    def test_packages(self):
        self.use_manifest("")
        for target, package in [
            ("//a/b:c/d.mlir", "a/b"),
            ("//:t", "."),
            ("@@//a:t", "a"),
            ("@@other~//a:t", "../other~/a"),
        ]:
            files = Runfiles({**self.environment, "TEST_TARGET": target})
            self.assertEqual(files.package, package)

    def test_outside_bazel(self):
        with self.assertRaisesRegex(UserError, "TEST_SRCDIR is not set"):
            Runfiles({})


class RunnerTest(BazelCase):
    def setUp(self):
        super().setUp()
        names = ("tests/blob.mlir", "tests/wide-hex.mlir", "tools/to-spirv")
        self.files = {name: EXAMPLE / name for name in names}
        self.add("tests/both.mlir", "// RUN: to-spirv --version | second-tool")
        self.add("more/second-tool", "#!/bin/sh\nexec grep LLVM\n")

    def add(self, name, text):
        self.files[name] = file = self.folder / "sources" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        file.chmod(0o755)

    def link(self):
        for name, file in self.files.items():
            link = self.folder / "runfiles" / "main" / name
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(file)

    def request(self, **changes):
        request = {
            "platform": "native",
            "tests": [name for name in self.files if name.endswith(".mlir")],
            "tools": ["tools/to-spirv", "more/second-tool"],
        }
        self.add("request.json", json.dumps({**request, **changes}))
        self.environment["MLIR_ENDIAN_REQUEST"] = "request.json"

    def run_test(self, command=(UTILS / "bazel" / "lit_runner.py",), **environment):
        """The status, and whether each test in the XML file passed."""
        result = subprocess.run(
            [sys.executable, *command],
            env={**os.environ, **self.environment, **environment},
            capture_output=True,
            text=True,
        )
        xml = Path(self.environment["XML_OUTPUT_FILE"])
        self.assertTrue(xml.exists(), result.stdout + result.stderr)
        cases = ElementTree.parse(xml).iter("testcase")
        passed = {c.get("name"): {e.tag for e in c} <= {"system-out"} for c in cases}
        return result.returncode, passed

    def test_shards_cover_each_test_once_on_s390x(self):
        self.request(platform="s390x")
        self.link()
        seen = []
        for index in "01":
            status, passed = self.run_test(
                TEST_TOTAL_SHARDS="2",
                TEST_SHARD_INDEX=index,
                TEST_SHARD_STATUS_FILE=str(self.folder / f"shard{index}"),
            )
            self.assertEqual((status, set(passed.values())), (0, {True}))
            self.assertTrue((self.folder / f"shard{index}").exists())
            seen += passed
        self.assertEqual(sorted(seen), ["blob.mlir", "both.mlir", "wide-hex.mlir"])

    def test_a_failure_reaches_the_status_and_the_xml(self):
        self.request(platform="s390x", stock=True, tests=["tests/blob.mlir"])
        self.link()
        self.assertEqual(self.run_test(), (1, {"blob.mlir": False}))

    def test_each_side_of_a_comparison_has_its_own_tools(self):
        for name in ("native", "s390x"):
            tools = platforms.load(name).tool_dirs[0]
            self.files[f"{name}/foo-opt"] = tools / "mlir-opt"
            self.add(f"{name}/side", f"#!/bin/sh\necho {name}\n")
        self.add("tests/same.mlir", "// RUN: foo-opt %s\nmodule {}\n")
        self.add(
            "tests/other.mlir", '// RUN: side | sed "s/^/module @/; s/$/ {}/" | foo-opt'
        )
        self.request(
            platform="s390x",
            compare=True,
            tests=["tests/same.mlir", "tests/other.mlir"],
            tools=["s390x/foo-opt", "s390x/side"],
            reference_tools=["native/foo-opt", "native/side"],
        )
        self.link()
        self.assertEqual(self.run_test(), (1, {"same.mlir": True, "other.mlir": False}))
        self.assertIn("@native", Path(self.environment["XML_OUTPUT_FILE"]).read_text())

    def test_a_manifest_alone_with_a_platform_file(self):
        self.add("mine.ini", "[platform]\ninherit = native\n")
        del self.files["tests/blob.mlir"], self.files["tests/wide-hex.mlir"]
        self.request(platform="mine.ini")
        self.use_manifest("".join(f"main/{k} {v}\n" for k, v in self.files.items()))
        self.assertEqual(self.run_test(), (0, {"both.mlir": True}))

    def test_a_config_generated_beforehand(self):
        command = UTILS / "mlir-endian"
        output = self.folder / "suite" / "lit.site.cfg.py"
        tools = ("--tool-dir=tools", "--tool-dir=more")
        generate = [sys.executable, command, "site-config", "--bazel", *tools]
        subprocess.run([*generate, "-o", output], check=True)
        self.link()
        status, passed = self.run_test([command, "lit", output.parent])
        self.assertEqual((status, list(passed.values())), (0, [True] * 3))
