"""Verdicts that a pull request can be gated on: marks, reports and configs."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import time
import unittest
from xml.etree import ElementTree

from mlir_endian.platform import platforms

from ..support import COMMAND, WIDE, WIDE_TEST, SuiteTest

S390X = "--platform=s390x"
PRINTS = f"// RUN: mlir-opt %s\n{WIDE}"
AGREES = "// RUN: mlir-opt %s\nmodule {}\n"
X86 = platforms.load("native").tool_dirs[0]


class CompareTest(SuiteTest):
    @unittest.skipIf(len(os.sched_getaffinity(0)) == 1, "nothing can race")
    def test_a_difference_that_needs_two_processors_is_unstable(self):
        self.write("Inputs/true", WIDE.replace('"0x010000020000"', "[1, 2]"))
        self.write("Inputs/false", WIDE)
        source = "cat %S/Inputs/$(test $(nproc) = 1 && echo true || echo false)"
        self.write("a.mlir", f"// RUN: sh -c '{source}' | mlir-opt\n")
        self.write("b.mlir", PRINTS)
        self.assertEqual(
            self.verdicts(S390X, "--stock", "--compare", ".", status=1),
            {"a.mlir": "UNSTABLE", "b.mlir": "DIVERGED"},
        )

    def test_a_test_that_fails_on_both_is_a_failure_whatever_differs(self):
        self.write("a.mlir", f"// RUN: mlir-opt %s | grep absent\n{WIDE}")
        verdicts = self.verdicts(S390X, "--stock", "--compare", ".", status=1)
        self.assertEqual(verdicts, {"a.mlir": "FAIL"})
        self.assertIn("fails on native too.\nA command differs", self.last.stdout)

    def test_a_repaired_test_and_our_own_options_agree(self):
        self.write("xfail.mlir", "// XFAIL: target=s390x{{.*}}\n" + WIDE_TEST)
        self.write("skip.mlir", "// UNSUPPORTED: target=s390x{{.*}}\n" + WIDE_TEST)
        self.write("help.mlir", "// RUN: mlir-translate --help\n")
        self.assertEqual(
            self.verdicts(S390X, "--compare", "."),
            {"xfail.mlir": "REPAIRED", "skip.mlir": "REPAIRED", "help.mlir": "PASS"},
        )

    def test_a_missing_command_does_not_wait_for_the_timeout(self):
        self.write(
            "lit.cfg.py",
            "import lit.formats\nconfig.suffixes = ['.mlir']\n"
            "config.name, config.test_format = 'own', lit.formats.ShTest()\n",
        )
        self.write("a.mlir", "// RUN: absent-command\n")
        verdicts = self.verdicts(".", "--timeout=100000", status=1)
        self.assertEqual(verdicts, {"a.mlir": "FAIL"})

    def test_a_warning_about_a_blob_is_no_difference_but_a_misreading_is(self):
        # The blob ends inside an element, and so cannot be converted.
        source = (
            "llvm.mlir.global @g(dense_resource<w> : tensor<2xi32>)\n"
            ": !llvm.array<2 x i32>\n"
            '{-# dialect_resources: {builtin: {w: "0x04000000050000000600000007"}} #-}'
        )
        self.write("unread.mlir", f"// RUN: mlir-opt --cse %s\n{source}")
        self.write("read.mlir", f"// RUN: mlir-translate -mlir-to-llvmir %s\n{source}")
        # This one has an element too many, and is converted with a warning.
        longer = source.replace('07"', '07000000"')
        self.write("longer.mlir", f"// RUN: mlir-opt --cse %s\n{longer}")
        self.assertEqual(
            self.verdicts(S390X, "--compare", ".", "-a", status=1),
            {"unread.mlir": "PASS", "read.mlir": "DIVERGED", "longer.mlir": "PASS"},
        )
        said = {t["name"].split(" :: ")[1]: t["output"] for t in self.report["tests"]}
        self.assertIn("may be read in the wrong order", said["unread.mlir"])
        self.assertIn("may be read as another", said["longer.mlir"])

    def test_marks_mean_the_same_with_and_without_compare(self):
        fails = "// RUN: mlir-opt %s | grep absent\n"
        cases = {
            "a.mlir": ("// XFAIL: *\n" + fails, "XFAIL"),
            "b.mlir": ("// XFAIL: *\n" + AGREES, "XPASS"),
            "c.mlir": ("// XFAIL: target=s390x{{.*}}\n" + WIDE_TEST, "XFAIL"),
            "d.mlir": (
                "// UNSUPPORTED: target=s390x{{.*}}\n" + WIDE_TEST,
                "UNSUPPORTED",
            ),
            "e.mlir": ("// REQUIRES: host-byteorder-big-endian\n" + PRINTS, "PASS"),
            "f.mlir": (
                "// XFAIL: target=x86_64{{.*}}\n// RUN: mlir-opt %s | grep '1, 0'\n"
                + WIDE,
                "PASS",
            ),
            "listed.mlir": (WIDE_TEST, "XFAIL"),
            "g.mlir": (fails, "FAIL"),
        }
        for name, (text, _) in cases.items():
            self.write(name, text)
        for options in ([], ["--compare"]):
            self.assertEqual(
                self.verdicts(
                    S390X, "--stock", *options, ".", "--xfail=listed.mlir", status=1
                ),
                {name: verdict for name, (_, verdict) in cases.items()},
            )
        self.assertIn("The test fails on native too.", self.last.stdout)

    def test_every_result_of_a_tool_is_seen(self):
        cases = {
            "option": "mlir-opt %s --cse --mlir-print-ir-after-all "
            "--mlir-print-ir-tree-dir=%t -o /dev/null",
            "descriptor": "sh -c 'mlir-opt %s -o /dev/fd/3 3>%t'",
            "overwritten": "mlir-opt %s -o %t && echo > %t",
            "named-at-random": "sh -c 'mlir-opt %s -o %t.$$'",
            "status": "sh -c 'mlir-opt --verify-roundtrip %s --emit-bytecode -o - "
            "| not cmp -s - /dev/null'",
        }
        for name, command in cases.items():
            self.write(f"{name}.mlir", f"// RUN: {command}\n{WIDE}")
        timed = "--cse --canonicalize --mlir-timing --mlir-timing-display=list"
        self.write("timing.mlir", f"// RUN: mlir-opt %s {timed}\n")
        self.write(
            "crash.mlir", "// RUN: not --crash sh -c 'mlir-opt %s; kill -6 $$'\n"
        )
        agreeing = {"timing.mlir": "PASS", "crash.mlir": "PASS"}
        for options in ([], ["--cold"]):
            self.assertEqual(
                self.verdicts(S390X, "--stock", "--compare", *options, ".", status=1),
                {f"{name}.mlir": "DIVERGED" for name in cases} | agreeing,
            )
        self.assertEqual(set(self.verdicts(S390X, "--compare", ".").values()), {"PASS"})

    def test_known_differences_and_what_ran_are_in_the_reports(self):
        self.write("sub/differs.mlir", PRINTS)
        self.write("sub/agrees.mlir", AGREES)
        self.write("host.mlir", "// RUN: true\n")
        self.write("k.txt", "\ufeff# Why.\r\n\r\n  sub/*  :  wide <é> # For now.\r\n")
        options = (S390X, "--stock", "--compare", "--known=k.txt", ".")
        self.assertEqual(
            self.verdicts(*options, "--xunit-xml-output=out.xml"),
            {
                "sub/differs.mlir": "KNOWN",
                "sub/agrees.mlir": "PASS",
                "host.mlir": "HOST_ONLY",
            },
        )
        self.assertIn("2 of 3 tests ran tools of s390x", self.last.stdout)
        self.assertIn("sub/differs.mlir: wide <é>\n", self.last.stdout)
        self.assertEqual(self.report["endian"]["ran_platform_tools"], 2)
        junit = ElementTree.parse(self.folder / "out.xml")
        count = junit.find(".//property[@name='endian.ran_platform_tools']")
        self.assertEqual(count.get("value"), "2")
        said = junit.find(".//testcase[@name='differs.mlir']/system-out")
        self.assertEqual(said.text, "KNOWN: wide <é>")

        # The test that keeps the entry alive may be another shard's.
        self.assertEqual(
            self.verdicts(*options, "--filter=agrees"), {"sub/agrees.mlir": "PASS"}
        )
        self.write("k.txt", "sub/\n")
        self.assert_one_line("k.txt:1: expected 'GLOB: reason'", "lit", *options)
        self.assert_one_line("--known needs --compare", "lit", "--known=k.txt", ".")

    def test_a_divergence_prints_a_command_that_explains_it(self):
        self.write(
            "a b.mlir",
            "// RUN: echo 'module {}' | mlir-opt\n"
            "// RUN: sed s/!T/i24/ %s > %t && cat %t | mlir-opt --cse | mlir-opt\n"
            "// RUN: rm %t\n" + WIDE.replace("i24", "!T"),
        )
        self.verdicts(S390X, "--stock", "--compare", ".", status=1)
        pasted = self.last.stdout.rpartition("To see why:\n")[2].splitlines()[0]
        words = shlex.split(pasted)
        result = self.endian(*words[1:-1], "--json", words[-1], status=1, cwd="/")
        report = json.loads(result.stdout)
        self.assertEqual(report["command"], "mlir-opt --cse")
        self.assertEqual(
            report["elements"], [{"index": 1, "reference": "2", "test": "0"}]
        )
        self.assertTrue(os.access(shutil.which(words[0]), os.X_OK))
        self.write("same.mlir", AGREES)
        self.assertRegex(self.endian("diff", "same.mlir").stdout, "^same")


class TroubleTest(SuiteTest):
    def test_no_character_loses_a_report(self):
        self.write(
            "a\x01\udcff.mlir", b"// RUN: cat %s; false\n// \xef\xbf\xbf\xff\x1b"
        )
        self.verdicts(".", "--xunit-xml-output=out.xml", status=1)
        self.assertEqual(
            len(ElementTree.parse(self.folder / "out.xml").findall(".//failure")), 1
        )

    def test_a_full_disk_is_not_the_tests_fault(self):
        self.write("Inputs/big.ir", f'module attributes {{t.s = "{"a" * 10**6}"}} {{}}')
        self.write(
            "a.mlir",
            "// RUN: mlir-opt %S/Inputs/big.ir -o %t\n"
            "// RUN: mlir-translate --mlir-to-llvmir %s\n",
        )
        (small := self.plain_folder / "tmp").mkdir()
        for kilobytes in (1900, 3100):
            mount = f"bwrap --dev-bind / / --size {kilobytes << 10} --tmpfs".split()
            result = self.endian(
                *("lit", S390X, "--compare", "-v", "."),
                command=[*mount, small, *COMMAND],
                env={"TMPDIR": str(small)},
                status=1,
            )
            self.assertRegex(result.stdout, "(?s)UNRESOLVED: .*(out of|No) space")

    def test_a_run_without_the_repairs_leaves_no_wrong_file(self):
        self.write("a.mlir", f"// RUN: mlir-opt %s > %S/out\n{WIDE_TEST}")
        self.assertEqual(self.verdicts(S390X, "."), {"a.mlir": "PASS"})
        self.assertEqual(self.report["endian"]["needs_repairs"], 1)
        self.assertIn("dense<[1, 2]>", (self.folder / "out").read_text())

    def test_a_timeout_and_an_unexpected_pass_fail_the_run(self):
        self.write("slow.mlir", "// RUN: sh -c 'sleep 1000; true' | cat\n")
        self.write("fixed.mlir", "// XFAIL: *\n// RUN: true\n")
        self.assertEqual(self.verdicts("fixed.mlir", status=1), {"fixed.mlir": "XPASS"})
        verdicts = self.verdicts("slow.mlir", "--timeout=1", status=1)
        self.assertEqual(verdicts, {"slow.mlir": "TIMEOUT"})

    def test_a_timeout_fails_a_script_that_then_ends_with_status_0(self):
        self.write("lit.local.cfg", "config.pipefail = False\n")
        self.write("slow.mlir", "// RUN: sleep 1000 | true\n")
        verdicts = self.verdicts("slow.mlir", "--timeout=1", status=1)
        self.assertEqual(verdicts, {"slow.mlir": "TIMEOUT"})


class WhatRanTest(SuiteTest):
    def test_programs_of_this_machine(self):
        tools = self.plain_folder / "bin"
        tools.mkdir()
        shutil.copy(X86 / "mlir-opt", self.plain_folder / "hidden")
        (tools / "wrapper").write_text('#!/bin/sh\nexec mlir-opt "$@"\n')
        (tools / "wrapper").chmod(0o755)
        s390x_tool = platforms.load("s390x").tool_dirs[0] / "mlir-opt"
        self.write("lit.local.cfg", f"config.environment['PATH'] += ':{tools}'")
        self.write("script.mlir", WIDE_TEST.replace("mlir-opt", "wrapper"))
        self.write("hidden.mlir", f"// RUN: not {self.plain_folder}/hidden absent\n")
        self.write("bare.mlir", WIDE_TEST.replace("mlir-opt", str(s390x_tool)))
        expected = {"script.mlir": "PASS", "hidden.mlir": "FAIL", "bare.mlir": "PASS"}
        self.assertEqual(self.verdicts(S390X, ".", status=1), expected)
        self.assertIn("hidden contains MLIR and was built for x86-64", self.last.stdout)

        self.assertEqual(
            self.verdicts(S390X, "--host-tool=hidden", "hidden.mlir"),
            {"hidden.mlir": "HOST_ONLY"},
        )
        self.assertIn("WARNING: no test ran a tool of s390x", self.last.stdout)
        run = self.endian("run", S390X, "--stock", tools / "wrapper", input=WIDE)
        self.assertIn("dense<[1, 0]>", run.stdout)
        self.assert_one_line(
            "was built for s390x, but platform 'native'", "run", s390x_tool
        )
        self.assert_one_line(
            "was built for x86-64", "diff", self.plain_folder / "hidden"
        )

    def test_no_text_in_a_test_hides_a_program_of_this_machine(self):
        x86 = f"{X86}/mlir-opt %s"
        commands = [
            f"sh -c 'env -i sh -c \"{x86}\"'",
            f"env LD_PRELOAD=libm.so.6 sh -c 'sh -c \"{x86}\"'",
            f"sh -c 'unset LD_PRELOAD MLIR_ENDIAN_WATCH; sh -c \"{x86}\"'",
            f"env MLIR_ENDIAN_WATCH= sh -c '{x86}'",
            f"cp {X86}/mlir-opt %T/x-tblgen && %T/x-tblgen %s",
            f"ln -s {X86}/mlir-opt %T/count && %T/count %s",
            f"%reference-mlir-opt %s && {x86}",
        ]
        for number, command in enumerate(commands):
            self.write(f"{number}.mlir", f"// RUN: mlir-opt %s && {command}\n")
        self.write("asked.mlir", "// RUN: mlir-opt %s && %reference-mlir-opt %s\n")
        self.write(
            "lit.local.cfg", f"config.substitutions += [('%reference-', '{X86}/')]"
        )
        verdicts = self.verdicts(S390X, ".", status=1)
        self.assertEqual(verdicts.pop("asked.mlir"), "PASS")
        self.assertEqual(list(verdicts.values()), ["FAIL"] * len(commands), verdicts)
        self.assertEqual(self.last.stdout.count("contains MLIR and was"), len(commands))

    def test_a_program_that_does_not_report_leaves_a_doubt(self):
        hidden = "sh -c 'MLIR_ENDIAN_WATCH=x sh -c true; true'"
        self.write("a.mlir", f"// RUN: mlir-opt %s && {hidden}\n")
        self.assertEqual(self.verdicts(S390X, "."), {"a.mlir": "UNSTABLE"})
        self.assertIn("sh ran, but what it did could not be seen", self.last.stdout)

    def test_a_second_interrupt_leaves_nothing(self):
        os.mkfifo(started := self.plain_folder / "started")
        (scratch := self.plain_folder / "tmp").mkdir()
        self.write("a.mlir", f"// RUN: sh -c 'echo > {started}; sleep 100'\n")
        with subprocess.Popen(
            [*COMMAND, "lit", self.folder],
            env={**os.environ, "TMPDIR": str(scratch)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        ) as process:
            started.read_text()
            while process.poll() is None:
                os.killpg(process.pid, signal.SIGINT)
                time.sleep(0.002)
            self.assertNotIn(b"Traceback", process.stdout.read())
        self.assertEqual(process.returncode, 128 + signal.SIGINT)
        self.wait_until(lambda: not any(scratch.iterdir()))


class ConfigTest(SuiteTest):
    def test_variables_byte_order_and_libraries(self):
        self.write(
            "lit.cfg.py",
            "import sys, ctypes, platform, lit.formats\n"
            "assert (platform.machine() == 's390x') == (sys.byteorder == 'big')\n"
            "assert bytes(ctypes.c_uint16.__ctype_be__(1)) == bytes([0, 1])\n"
            "config.name, config.suffixes = 'own', ['.mlir']\n"
            "config.test_format = lit.formats.ShTest()\n"
            "config.unsupported = bool(config.off or config.never_set)\n"
            "first = '0' if sys.byteorder == 'big' else '1'\n"
            "config.substitutions += [('%first', first), ('%utils', config.utils)]\n",
        )
        self.write(
            "a.mlir",
            "// RUN: mlir-cpu-runner %s --entry-point-result=void "
            "--shared-libs=%utils/libmlir_c_runner_utils.so > /dev/null\n"
            "llvm.func @printNewline()\n"
            "llvm.func @main() {\n llvm.call @printNewline() : () -> ()\n"
            "llvm.return\n}\n",
        )
        self.write("b.mlir", "// RUN: mlir-opt %s | grep '1, [%first-9]'\n" + WIDE)
        self.write("c.mlir", "// RUN: mlir-opt %s && test %first = 0\n")
        options = ("--set=off=OFF", f"--set=utils={X86.parent}/lib")
        self.assertEqual(
            self.verdicts(S390X, "--compare", *options, ".", status=1),
            {"a.mlir": "PASS", "b.mlir": "PASS", "c.mlir": "DIVERGED"},
        )
        self.assertRegex(self.last.stderr, "left empty.*: never_set\n")
        self.assertIn("passes on s390x, but not on native", self.last.stdout)

    def test_an_unbuilt_suite_gets_the_platforms_compilers(self):
        self.write(
            "lit.cfg.py",
            "import lit.formats\n"
            "config.name, config.suffixes = 'own', ['.c', '.cpp']\n"
            "config.test_format = lit.formats.ShTest()\n"
            "config.substitutions += [('%cc', config.host_cc)]\n"
            "config.substitutions += [('%cxx', config.host_cxx)]\n",
        )
        program = "int n = 1;\nint main(void) { return !*(char *)&n; }\n"
        self.write("a.c", f"// RUN: %cc %s -o %t && %t\n{program}")
        self.write("b.cpp", f"// RUN: %cxx %s -o %t && %t\n{program}")
        verdicts = self.verdicts(S390X, "--compare", ".", status=1)
        self.assertEqual(verdicts, {"a.c": "DIVERGED", "b.cpp": "DIVERGED"})

    def test_a_name_does_not_depend_on_the_other_tests(self):
        names = ["a/one.mlir", "a/deep/two.mlir", "b/three.mlir"]
        for name in names:
            self.write(name, "// RUN: true\n")
        self.assertEqual(sorted(self.verdicts(".")), sorted(names))
        for name in names:
            self.assertEqual(list(self.verdicts(name)), [name])

    def test_a_name_does_not_depend_on_what_lies_above_the_suite(self):
        self.write("suite/a.mlir", "// RUN: %own\n")
        self.write("suite/lit.local.cfg", "config.substitutions += [('%own', 'true')]")
        for stray in ("stray.mlir", "other/stray.mlir", "lit.local.cfg", ".git/HEAD"):
            self.write(stray, "")
            self.assertEqual(self.verdicts("suite"), {"a.mlir": "HOST_ONLY"})
            self.assertEqual(self.report["tests"][0]["name"], "suite :: a.mlir")
        self.write("lit.local.cfg", "config.unsupported = True")
        self.assertEqual(self.verdicts("suite"), {"a.mlir": "UNSUPPORTED"})

    def test_a_format_that_is_no_shell_is_compared_too(self):
        self.write(
            "own_format.py",
            "import subprocess, lit.Test, lit.formats\n"
            "class Format(lit.formats.TestFormat):\n"
            "    def __init__(self, tool): self.tool = tool\n"
            "    def getTestsInDirectory(self, suite, path, _, config):\n"
            "        for name in ('wide', 'plain') * (not path):\n"
            "            yield lit.Test.Test(suite, ('listed', name), config)\n"
            "    def execute(self, test, _):\n"
            f"        text = {WIDE!r} * (test.path_in_suite[1] == 'wide')\n"
            "        subprocess.run([self.tool], input=text.encode(), check=True)\n"
            "        return lit.Test.PASS, ''\n",
        )
        self.write(
            "lit.cfg.py",
            "import os, sys\nsys.path.insert(0, os.path.dirname(__file__))\n"
            "import own_format\nconfig.name = 'own'\n"
            "config.test_format = own_format.Format(config.tools_dir + '/mlir-opt')\n",
        )
        self.assertEqual(
            self.verdicts(S390X, "--stock", "--compare", ".", status=1),
            {"listed/wide": "DIVERGED", "listed/plain": "PASS"},
        )
