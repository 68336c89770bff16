"""The Python package's structure, and what released versions of it wrote."""

import ast
import json
import sys

from mlir_endian.platform import locations, platforms

from .support import ROOT, WIDE_TEST, CommandTest

PACKAGE = ROOT / "utils" / "mlir_endian"


#: Each may import only those after it.
LAYERS = [
    *("commands", "setup", "project", "explain", "debugger", "harness", "cache"),
    *("bazel", "audit", "comparison", "tensorflow", "execution", "platform"),
    *("options", "whole_file", "errors"),
]


def imported_parts(file):
    """The modules and subpackages of mlir_endian that `file` imports."""
    depth = len(file.relative_to(PACKAGE).parts)
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.ImportFrom) and node.level == depth:
            names = [node.module] if node.module else [a.name for a in node.names]
            yield from (name.partition(".")[0] for name in names)


class LayoutTest(CommandTest):
    def test_imports_point_down(self):
        parts = {file.relative_to(PACKAGE).parts[0] for file in PACKAGE.rglob("*.py")}
        self.assertEqual({p.removesuffix(".py") for p in parts}, {*LAYERS, "__init__"})
        for index, layer in enumerate(LAYERS):
            for file in (PACKAGE / layer).rglob("*.py"):
                self.assertLessEqual({*imported_parts(file)}, {*LAYERS[index:]}, file)
                self.assertNotRegex(file.read_text(), r"(?m)^ *from mlir_endian")

    def test_loading_a_platform_imports_nothing_above_it(self):
        code = (
            "import sys; from mlir_endian.platform import platforms; "
            "platforms.load('s390x'); "
            "print(*(name.split('.')[1] for name in sys.modules if '_endian.' in name))"
        )
        result = self.endian("-c", code, command=[sys.executable], cwd=PACKAGE.parent)
        self.assertEqual(set(result.stdout.split()), {*LAYERS[-4:]})

    def lay_out(self, version):
        """Inputs/version-N has files as written, but for the names of folders."""
        folders = {
            "@SOURCE@": ROOT,
            "@CACHE@": locations.cache_root(),
            "@SUITE@": self.plain_folder,
        }
        self.folder = self.plain_folder
        self.write("suite/wide.mlir", WIDE_TEST)
        places = {
            "platform.ini": "build/share/mlir-endian",
            "endian-audit.cfg": "suite",
        }
        inputs = ROOT / f"test/utils/Inputs/version-{version}"
        for file in inputs.rglob("*.in"):
            text = file.read_text()
            for key, value in folders.items():
                text = text.replace(key, str(value))
            name = file.relative_to(inputs).with_suffix("")
            self.write(f"{places.get(str(name), '.')}/{name}", text)
        (self.folder / "build/lib").symlink_to(
            platforms.load("s390x").endian_file("lib")
        )

    def check_site_config(self):
        self.assertIn("Passed: 1", self.endian("lit", self.plain_folder).stdout)
        stock = self.endian("lit", "--stock", self.plain_folder, status=1)
        self.assertIn("Failed: 1", stock.stdout)

    def test_the_files_of_version_1(self):
        self.lay_out(1)
        self.check_site_config()

    def test_the_files_of_version_2(self):
        def fields(value):
            if isinstance(value, list):
                return {key for each in value for key in fields(each)}
            items = value.items() if isinstance(value, dict) else ()
            return {f"{k}.{inner}" for k, v in items for inner in {"", *fields(v)}}

        self.lay_out(2)
        self.check_site_config()
        options = ("--stock", "--compare", "--known=known.txt", "--output=new.json")
        self.assertIn("KNOWN: ", self.endian("lit", *options, ".").stdout)
        old, new = (
            json.loads((self.folder / name).read_text())
            for name in ("report.json", "new.json")
        )
        self.assertLessEqual(*(r["tests"][0]["endian"].items() for r in (old, new)))
        self.assertLessEqual(fields(old), fields(new))
        self.write("suite/own.mlir", "// RUN: foo-opt --foo-pack %s\n")
        self.assertIn("packs weights", self.endian("audit", "suite/own.mlir").stdout)

    def test_the_files_of_version_3(self):
        self.lay_out(3)
        self.check_site_config()
        built = platforms.load(str(self.folder / "out/s390x"))
        self.assertEqual(built.tool_dirs[0], self.folder / "out/s390x/bin")
        self.assertEqual((built.byte_order, built.build_dir.name), ("big", "s390x"))
        self.assert_one_line("no record.*mlir-endian build", "lit", "out/s390x/test")

    def test_a_test_with_no_reference_says_so(self):
        tests = ROOT / "build/native/test/Carriers/Bytecode"
        named = (tests / "dense.mlir", tests / "declared.mlir")
        result = self.endian("lit", *named, "-Dendian_hardware")
        self.assertRegex(result.stdout, r"UNCOMPARED: .*dense\.mlir")
        self.assertRegex(result.stdout, r"PASS: .*declared\.mlir")
