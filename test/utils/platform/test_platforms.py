"""Platform files."""

import os
import shlex

from mlir_endian.platform import description, platforms

from ..support import WIDE, CommandTest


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

    def test_any_path_survives_being_written(self):
        names = ("a #b", "it's", '"a" # "b"', "'a'", " a ", "a\\n", "%a;=:", "\u2028")
        paths = [self.folder / name for name in (*names, os.fsdecode(b"\xff"))]
        file = self.folder / "written.ini"
        fields = {"triple": "s390x-linux", "tool_dirs": paths, "emulator": paths}
        description.write(file, {**fields, "sysroot": paths[0]})
        platform = platforms.load(str(file))
        self.assertEqual(platform.tool_dirs, tuple(paths))
        self.assertEqual(platform.emulator, tuple(map(str, paths)))
        self.assertEqual(platform.sysroot, paths[0])

    def test_a_path_needs_quotes_only_for_a_hash_after_a_space(self):
        lines = ("it's#1 # the user's", '"a #2\\b" # "c"', "# d", "'it's'")
        file = self.write(
            "a.ini", "[platform] # [x]\ntool_dirs = " + "\n  ".join(lines)
        )
        folders = description.read(file)["tool_dirs"].split("\n")
        self.assertEqual(folders, ["it's#1", "a #2\\b", "", "it's"])

    def test_bad_files(self):
        for text, expected in [
            ("triple = x", "no section headers"),
            ("[platform]\n", "set triple"),
            ("[platform]\ntripple = x", "unknown key 'tripple'"),
            ("[platform]\ninherit = s390x\ntool_dir = x", "unknown key 'tool_dir'"),
            ("[platform]\ninherit = bad.ini", "inherits from itself"),
            ("[platform]\ninherit = s390x\nbyte_order = middle", "big or little"),
            ("[platform]\ninherit = s390x\nemulator = 'a", "closing quotation"),
            (
                "[platform]\ninherit = s390x\nemulator = no-qemu",
                "'no-qemu' is not installed",
            ),
        ]:
            with self.subTest(text):
                self.write("bad.ini", text)
                self.assert_one_line(expected, "run", "--platform=bad.ini", "mlir-opt")
