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
        other = self.folder / "mlir-translate"
        shutil.copy(tools / "mlir-cat", other)
        self.assert_one_line("no repaired copy", *s390x, other)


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
