"""`mlir-endian run`."""

import shutil

from mlir_endian.platform import platforms

from ..support import ROOT, WIDE, CommandTest


class RunTest(CommandTest):
    def test_streams_folder_and_status_are_the_tools(self):
        self.write("in put.mlir", WIDE)
        s390x = ("run", "--platform", "s390x")
        result = self.endian(*s390x, "mlir-opt", "in put.mlir")
        self.assertIn("dense<[1, 2]>", result.stdout)
        self.assertEqual(result.stderr, "")
        result = self.endian(*s390x, "--stock", "mlir-opt", input=WIDE)
        self.assertIn("dense<[1, 0]>", result.stdout)
        result = self.endian(
            *s390x, "mlir-translate", "--mlir-to-llvmir", input="?", status=1
        )
        self.assertTrue(result.stderr.startswith("<stdin>:1:1: error"), result.stderr)

    def test_a_library_of_another_processor_may_have_any_path(self):
        name = "libmlir_c_runner_utils.so"
        library = shutil.copy(platforms.load("native").library_dir / name, self.folder)
        program = """llvm.func @printComma()
            llvm.func @main() {
              llvm.call @printComma() : () -> ()
              llvm.return
            }"""
        runner = ("mlir-cpu-runner", "--entry-point-result=void")
        words = (*runner, f"--shared-libs={library}")
        result = self.endian("run", "--platform=s390x", *words, input=program)
        self.assertEqual(result.stdout, ", ")

    def test_everything_after_the_tool_is_the_tools(self):
        result = self.endian("run", "mlir-opt", "--stock", status=1)
        self.assertIn("Unknown command line argument '--stock'", result.stderr)

    def test_trouble_is_one_line(self):
        self.assert_one_line("unknown platform 'vax'", "run", "--platform=vax", "x")
        self.assert_one_line("no tool 'foo-opt'", "run", "foo-opt")
        self.assert_one_line("no tool at './foo-opt'", "run", "./foo-opt")
        self.assert_one_line("name a tool", "run")
        self.assert_one_line("invalid choice", "walk")

    def test_a_tool_with_the_static_library(self):
        tool = ROOT / "build/s390x/examples/foo-opt/bin/foo-opt"
        s390x = ("run", "--platform", "s390x")
        self.assertIn("[1, 2]", self.endian(*s390x, tool, input=WIDE).stdout)
        self.assertIn("[1, 0]", self.endian(*s390x, "--stock", tool, input=WIDE).stdout)

    def test_a_tool_that_cannot_be_repaired_is_refused(self):
        tools = platforms.load("s390x").tool_dirs[0]
        s390x = ("run", "--platform", "s390x")
        self.assert_one_line("cannot load the plugin", *s390x, "mlir-minimal-opt")
        for name in ("mlir-translate", "mlir-opt", "foo-compile"):
            shutil.copy(tools / "mlir-cat", self.folder / name)
            self.assert_one_line("no repaired copy", *s390x, self.folder / name)

    def test_a_tool_is_repaired_whatever_its_name(self):
        tools = platforms.load("s390x").tool_dirs[0]
        run = ("run", "--platform", "s390x", "./foo-compile")
        shutil.copy(tools / "mlir-opt", self.folder / "foo-compile")
        self.assertIn("[1, 2]", self.endian(*run, input=WIDE).stdout)
        shutil.copy(tools / "mlir-translate", self.folder / "foo-compile")
        self.assertIn("--endian-blob-input", self.endian(*run, "--help").stdout)

    def test_mlir_in_a_shared_library_counts(self):
        libraries = platforms.load("s390x").library_dir
        self.write("middle.c", "int middle(void) { return 0; }")
        self.write("main.c", "int middle(void); int main() { return middle(); }")
        (self.folder / "lib").mkdir()

        def link(*arguments):
            unchecked = "-Wl,--no-as-needed,--allow-shlib-undefined"
            self.endian(unchecked, *arguments, command=["s390x-linux-gnu-gcc"])

        middle = ("-shared", "-fPIC", "middle.c", "-o", "lib/libmiddle.so")
        link(*middle)
        link("main.c", "-Llib", "-lmiddle", "-Wl,-rpath,$ORIGIN/lib", "-o", "found")
        link("main.c", "-Llib", "-lmiddle", "-o", "lost")
        run = ("run", "--platform", "s390x")
        self.endian(*run, "./found")
        self.assert_one_line("libmiddle.so, which was not found", *run, "./lost")
        self.endian(*run, "./lost", env={"LD_LIBRARY_PATH": str(self.folder / "lib")})
        link(*middle, libraries / "libMLIR.so")
        self.assert_one_line("contains MLIR", *run, "./found")

    def test_a_plugin_that_does_not_load_stops_the_tool(self):
        self.write("lib/EndianPlugin.so", "not a library")
        self.write("broken.ini", "[platform]\ninherit = s390x\nendian_prefix = .\n")
        run = ("run", "--platform=broken.ini", "mlir-opt")
        result = self.endian(*run, input=WIDE, status=1)
        self.assertEqual(result.stdout, "")
        self.assertIn("Failed to load passes from", result.stderr)
