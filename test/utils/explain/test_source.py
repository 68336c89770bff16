"""From a difference or a crash to the line of C++, in a pass with planted bugs."""

import json
import re
import shlex

from ..support import CommandTest
from . import planted
from .test_diff import BLOB


class PlantedCase(CommandTest):
    platform = "s390x"

    def setUp(self):
        super().setUp()
        file, self.plugin = planted.build(self.platform)
        self.option = f"--platform={file}"

    def opt(self, bug):
        passes = f"--pass-pipeline=builtin.module(cse,planted-{bug})"
        return "mlir-opt", f"--load-pass-plugin={self.plugin}", passes

    def explain(self, *command):
        result = self.endian("diff", "--json", self.option, *command, status=1)
        return json.loads(result.stdout)


class SourceTest(PlantedCase):
    bugs = ("blob", "pack")

    def first_place(self, bug):
        report = self.explain(*self.opt(bug), planted.INPUT)
        self.assertEqual(report["pass"], f"planted-{bug}")
        first = report["source"][0]
        self.assertEqual(first["file"], str(planted.SOURCE))
        self.assertEqual(first["line"], planted.LINES[bug])
        return report

    def test_the_true_line_is_listed_first(self):
        for bug in self.bugs:
            with self.subTest(bug):
                self.first_place(bug)

    def test_a_pass_that_asks_for_the_hosts_triple(self):
        self.assertIn("a fixed target", self.first_place("host")["advice"])

    def test_operations_that_are_created_as_arguments(self):
        report = self.first_place("arguments")
        self.assertEqual(report["kind"], "operation-order")
        self.assertNotIn("raw", report["advice"])

    def test_a_crash_has_a_backtrace(self):
        report = self.explain(*self.opt("crash"), planted.INPUT)
        self.assertEqual(report["pass"], "planted-crash")
        own = [frame for frame in report["backtrace"] if frame["is_own"]]
        functions = [frame["function"] for frame in own]
        self.assertEqual(functions, ["lookUp", "Planted::runOnOperation"])
        self.assertEqual(own[0]["file"], str(planted.SOURCE))
        self.assertEqual(own[0]["line"], planted.LINES["crash"])
        self.assertEqual(report["source"][0]["line"], planted.LINES["crash"] - 1)

    def test_lit_shows_a_backtrace_for_a_crash_that_was_not_expected(self):
        run = shlex.join(self.opt("crash"))
        text = planted.INPUT.read_text()
        self.write("a.mlir", f"// RUN: cp %s %t && cat %t | {run} | count 9\n{text}")
        self.write("b.mlir", f"// XFAIL: *\n// RUN: {run} %s\n{text}")
        output = self.endian("lit", self.option, "-a", ".", status=1).stdout
        frames = re.findall(r"#0 lookUp at .*Planted.cpp:(\d+)", output)
        self.assertEqual(frames, [str(planted.LINES["crash"])])


class DebuggerTest(PlantedCase):
    def test_the_command_that_diff_prints_has_the_input_that_the_test_made(self):
        run = "sed s/2xT/2xi32/g %s | mlir-opt --convert-arith-to-spirv"
        self.write("a.mlir", f"// RUN: {run}\n{BLOB.replace('2xi32', '2xT')}")
        line = self.explain("--stock", "a.mlir")["debug"]
        line = line.replace(" --gdb ", " --gdb -batch -ex 'bt 1' -ex continue ")
        output = self.endian(line, command=["sh", "-c"]).stdout
        self.assertRegex(output, r"#0 .* main ")
        self.assertIn(f"dense<[{5 << 24}, {6 << 24}]>", output)

    def test_commands_come_from_the_standard_input_on_the_reference(self):
        platform = self.plugin.with_name("platform.ini")
        result = self.endian(
            *("run", f"--platform={platform}", "--gdb", *self.opt("crash")),
            planted.INPUT,
            input=f"break Planted.cpp:{planted.LINES['crash']}\nc\np/d index\n",
        )
        self.assertIn("$1 = 5", result.stdout)

    def test_trouble_takes_one_line(self):
        script = self.write("tool", "#!/bin/sh\n")
        script.chmod(0o755)
        self.assert_one_line("is a script", "run", "--gdb", script)
        self.assert_one_line("-ex needs --gdb", "run", "-ex", "bt", "mlir-opt")
