"""`mlir-endian run`, and platform files."""

import shlex
import shutil

from support import ROOT, WIDE, CommandTest

from mlir_endian import platforms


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


class PlatformFileTest(CommandTest):
    def test_a_platform_from_scratch_with_its_own_emulator(self):
        s390x = platforms.load("s390x")
        wrapper = self.write(
            "emulate",
            f'#!/bin/sh\necho used >&2\nexec {shlex.join(s390x.emulator)} "$@"\n',
        )
        wrapper.chmod(0o755)
        lines = [
            "\ufeff# As a Windows editor saves it.",
            "[platform]",
            "triple='s390x-ibm-linux'  # The byte order follows.",
            f"emulator   =   {shlex.quote(str(wrapper))}",
            "tool_dirs =",
            "    nowhere",
            f"    {s390x.tool_dirs[0]}",
            f"endian_prefix = {s390x.endian_prefix}",
        ]
        self.write("platforms/zed.ini", "\r\n".join(lines))
        env = {"MLIR_ENDIAN_PLATFORM_PATH": str(self.folder / "platforms")}
        result = self.endian("run", "--platform=zed", "mlir-opt", input=WIDE, env=env)
        self.assertIn("dense<[1, 2]>", result.stdout)
        self.assertEqual(result.stderr, "used\n")
        zed = platforms.load(str(self.folder / "platforms/zed.ini"))
        self.assertEqual(zed.byte_order, "big")

    def test_inherited_folders_come_last(self):
        file = self.write(
            "mine.ini", "[platform]\ninherit = s390x\ntool_dirs = my bin\n"
        )
        mine, s390x = platforms.load(str(file)), platforms.load("s390x")
        self.assertEqual(mine.tool_dirs, (self.folder / "my bin", *s390x.tool_dirs))
        self.assertEqual((mine.name, mine.byte_order), ("mine", "big"))

    def test_bad_files(self):
        for text, expected in [
            ("triple = x", "no section headers"),
            ("[platform]\n", "set triple"),
            ("[platform]\ntripple = x", "unknown key 'tripple'"),
            ("[platform]\ninherit = bad.ini", "inherits from itself"),
            ("[platform]\ninherit = s390x\nbyte_order = middle", "big or little"),
            ("[platform]\ninherit = s390x\nemulator = 'a", "closing quotation"),
            ("[platform]\ninherit = s390x\nemulator = no-qemu", "emulator 'no-qemu'"),
        ]:
            with self.subTest(text):
                self.write("bad.ini", text)
                self.assert_one_line(expected, "run", "--platform=bad.ini", "mlir-opt")
