"""`mlir-endian site-config`, for this machine and for Windows."""

import ast
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from mlir_endian.execution import tools
from mlir_endian.harness import site_config
from mlir_endian.options import Options
from mlir_endian.platform import platforms

from .. import ROOT

UTILS = ROOT / "utils"


def mlir_endian(*arguments, **environment):
    inherited = {k: v for k, v in os.environ.items() if k != "BAZEL_SH"}
    return subprocess.run(
        [sys.executable, UTILS / "mlir-endian", *arguments],
        capture_output=True,
        text=True,
        env={**inherited, **environment},
    )


def settings(*arguments, **environment):
    """The values in a generated config, as Python reads them."""
    values = {}
    text = mlir_endian("site-config", *arguments, **environment).stdout
    for node in ast.walk(ast.parse(text.encode("ascii"))):
        if isinstance(node, ast.Assign):
            values[node.targets[0].attr] = ast.literal_eval(node.value)
        elif isinstance(node, ast.keyword):
            values[node.arg] = ast.literal_eval(node.value)
    return values


class WindowsTest(unittest.TestCase):
    def test_paths(self):
        for given, spelled in [
            (r"c:\Users\new\tests", "C:/Users/new/tests"),
            ("D:/mixed\\x64/", "D:/mixed/x64"),
            ("C:\\", "C:/"),
            ("/c/msys/style", "C:/msys/style"),
            ("/cygdrive/d", "D:/"),
            (r"\\server\share\tests", "//server/share/tests"),
            (r"relative\folder", "relative/folder"),
            ("/code/not/a/drive", "/code/not/a/drive"),
        ]:
            self.assertEqual(site_config.windows_path(given), spelled)

    def test_config(self):
        values = settings(
            *("--windows", r"--platform=C:\p\win.ini", "C:\\Users\\Zoë's @NAME@\\test"),
            *(r"--tool-dir=C:\Program Files\bin", r"--tool-dir=d:\u\x64"),
        )
        self.assertEqual(values["name"], "test")
        self.assertEqual(values["test_source_root"], "C:/Users/Zoë's @NAME@/test")
        self.assertEqual(values["tool_dirs"], ["C:/Program Files/bin", "D:/u/x64"])
        self.assertEqual(values["platform"], "C:/p/win.ini")
        self.assertEqual(values["llvm_exe_ext"], ".exe")

    def test_lit_tools_dir(self):
        def folder(*arguments, **environment):
            return settings("--windows", "t", *arguments, **environment)[
                "lit_tools_dir"
            ]

        self.assertEqual(folder(), "C:/msys64/usr/bin")
        self.assertEqual(folder(BAZEL_SH=r"e:\m\usr\bin\bash.exe"), "E:/m/usr/bin")
        self.assertEqual(folder(r"--lit-tools-dir=F:\git\bin"), "F:/git/bin")

    def test_an_exe_is_found_and_gets_no_plugin(self):
        with tempfile.TemporaryDirectory() as scratch:
            program = Path(scratch, "foo-opt.exe")
            program.touch(0o755)
            platform = platforms.Platform(
                "win",
                program,
                "x86_64-pc-windows-msvc",
                "little",
                (),
                (program.parent,),
            )
            self.assertEqual(
                tools.command(platform, "foo-opt", Options()).argv, [str(program)]
            )


class HereTest(unittest.TestCase):
    def test_a_suite_keeps_its_config_and_tools(self):
        with tempfile.TemporaryDirectory(prefix="it's a ") as scratch:
            tests, bin, build = (Path(scratch, name) for name in ("t", "bin", "build"))
            tests.mkdir()
            bin.mkdir()
            (tests / "lit.cfg.py").write_text(
                "import lit.formats\n"
                "config.test_format = lit.formats.ShTest()\n"
                "config.suffixes = ['.own']\n"
            )
            (tests / "a.own").write_text("RUN: greet | FileCheck %s\nCHECK: hello\n")
            (bin / "greet").write_text("#!/bin/sh\necho hello\n")
            (bin / "greet").chmod(0o755)
            output = build / "lit.site.cfg.py"
            mlir_endian("site-config", tests, "--tool-dir", bin, "-o", output)
            result = mlir_endian("lit", build, "-v")
            self.assertRegex(result.stdout, "HOST_ONLY: t :: a.own", result.stderr)

    def test_trouble_takes_one_line(self):
        for arguments in ([], ["missing"], [".", "--config=missing"]):
            result = mlir_endian("site-config", *arguments)
            self.assertEqual(result.returncode, 2)
            self.assertRegex(result.stderr, r"\Amlir-endian: error: .*\n\Z")
