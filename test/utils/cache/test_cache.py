"""`lit --cache`: a change to anything that a test can depend on misses it."""

import os
import re
import shutil
import subprocess
import time

import psutil

from mlir_endian.platform import platforms

from ..support import COMMAND, ROOT, SuiteTest


class CacheTest(SuiteTest):
    def cached(self, *options, status=0):
        """The tests whose verdicts came from the cache."""
        # A file that has only just been written may still be changing.
        time.sleep(0.05)
        self.verdicts(f"--cache={self.plain_folder}/cache", *options, status=status)
        tests = self.report["tests"]
        return {t["name"].split(" :: ")[1][:-5] for t in tests if t["endian"]["cached"]}

    def change(self, file):
        """A worker may outlive its run by a moment, and keep a program busy."""
        copy = shutil.copy(file, self.plain_folder / "changed")
        with copy.open("ab") as stream:
            stream.write(b"\n")
        copy.replace(file)

    def test_files_arguments_and_environment(self):
        early = self.plain_folder / "early"
        self.write("suite/lit.local.cfg", f"config.environment['PATH'] += ':{early}'\n")
        commands = {
            "plain": "mlir-opt %s | FileCheck %s\n// CHECK: module",
            "argument": "mlir-opt %S/../Inputs/a",
            "redirect": "mlir-opt < %S/../Inputs/b",
            "indirect": "echo %S/../Inputs/c > %t && mlir-opt @%t",
            "host": "sed s/x/y/ %S/../Inputs/d | mlir-opt",
            "absent": "not mlir-opt %S/../Inputs/e",
            "listing": "sh -c 'cat %S/../Inputs/glob/*' | mlir-opt",
            "clock": "date && mlir-opt %s",
            "writes": f"mlir-opt %s -o {self.plain_folder}/out",
        }
        for name, command in commands.items():
            self.write(f"suite/{name}.mlir", f"// RUN: {command}\n")
        for name in ("a", "b", "c", "d", "glob/a"):
            self.write(f"Inputs/{name}", "module {}\n")
        options = ("--platform=s390x", "--compare", "suite")
        self.assertEqual(self.cached(*options), set())
        self.assertEqual(self.cached(*options), commands.keys() - {"clock", "writes"})
        self.assertRegex(self.last.stdout, r"PASS: .*plain.mlir \(.*\) \(cached\)")
        self.assertIn("7 verdicts are cached", self.last.stdout)

        for name in ("a", "b", "c", "d", "e", "glob/b"):
            self.write(f"Inputs/{name}", "bad" if name == "e" else "// Changed.\n")
        self.assertEqual(self.cached(*options), {"plain"})
        self.write("suite/Inputs/unread", "")
        self.assertEqual(self.cached(*options), set())

        options = ("--platform=s390x", "--compare", "suite", "--filter=plain")
        self.write("suite/plain.mlir", "// RUN: mlir-opt --cse %s\n")
        self.assertEqual(self.cached(*options), set())
        self.assertEqual(self.cached(*options), {"plain"})
        self.assertEqual(self.cached("--stock", *options), set())
        self.write("suite/lit.local.cfg", "config.environment['A'] = 'b'\n")
        self.assertEqual(self.cached(*options), set())

    def test_the_tool_its_libraries_the_plugin_and_the_emulator(self):
        s390x, own = platforms.load("s390x"), self.plain_folder
        for folder in ("bin", "libraries", "prefix/lib"):
            (own / folder).mkdir(parents=True)
        for library in s390x.endian_file("lib").glob("*.so"):
            shutil.copy(library, own / "prefix/lib")
        shutil.copy(shutil.which(s390x.emulator[0]), own / "qemu")
        shutil.copy(ROOT / "build/s390x/test/bin/pass-plugins-only", own / "bin/tool")
        library = next(s390x.sysroot.glob("**/libm.so.6"))
        self.write(
            "own.ini",
            f"[platform]\ninherit = s390x\ntool_dirs = {own}/bin\n"
            f"endian_prefix = {own}/prefix\nemulator = {own}/qemu -L {s390x.sysroot}\n",
        )
        self.write(
            "lit.local.cfg",
            f"config.environment['LD_LIBRARY_PATH'] = '{own}/libraries'",
        )
        self.write("a.mlir", "// RUN: tool %s\nmodule attributes {t.a = []} {}\n")
        options = ("--platform=own.ini", "a.mlir")
        self.assertEqual(self.cached(*options), set())
        self.assertEqual(self.cached(*options), {"a"})
        shutil.copy(library, own / "libraries")
        self.assertEqual(self.cached(*options), set())
        for name in (
            "bin/tool",
            "libraries/libm.so.6",
            "prefix/lib/EndianCore.so",
            "qemu",
        ):
            self.change(own / name)
            self.assertEqual(self.cached(*options), set(), name)
        self.assertEqual(self.cached(*options), {"a"})

    def test_a_failure_runs_again_and_a_damaged_entry_misses(self):
        self.write("a.mlir", "// RUN: mlir-opt %s\n")
        self.write("b.mlir", "// RUN: not mlir-opt %s\n")
        self.cached(".", status=1)
        self.assertEqual(self.cached(".", status=1), {"a"})
        for entry in self.plain_folder.glob("cache/*"):
            entry.write_text("{")
        self.assertEqual(self.cached(".", status=1), set())

    def test_pruning_spares_other_shards_platforms_and_the_users_files(self):
        cache = self.plain_folder / "cache"
        cache.mkdir()
        users = {"notes": "", "digests": "mine", f"test-{'0' * 64}": "mine"}
        old = {f"test-{'1' * 64}": '{"verdict": {"code": "PASS"}, "inputs": []}'}
        for name, text in (users | old).items():
            (cache / name).write_text(text)
        for name in ("a", "b", "renamed", "unused"):
            self.write(f"suite/{name}.mlir", "// RUN: true\n")
        self.cached("suite", "--filter=unused")
        for file in cache.glob("mlir-endian-*"):
            os.utime(file, (0, 0))
        self.cached("suite", "--filter=b.mlir|renamed")
        self.cached("suite", "--filter=a.mlir", "--platform=s390x")
        (self.folder / "suite/renamed.mlir").unlink()
        for commit in range(5):
            self.write("suite/a.mlir", f"// RUN: true\n// {commit}\n")
            self.cached("suite", "--filter=a.mlir")

        self.assertEqual({f.name: f.read_text() for f in cache.glob("[!m]*")}, users)
        origins = [
            f.read_text().partition("\n")[0] for f in cache.glob("mlir-endian-*")
        ]
        tests = sorted(re.findall(r"(\w+)\.mlir", "".join(origins)))
        self.assertEqual(tests, ["a"] * 4 + ["b"])
        self.write("suite/a.mlir", "// RUN: true\n")
        self.assertEqual(
            self.cached("suite", "--filter=a.mlir", "--platform=s390x"), {"a"}
        )

    def test_nothing_is_kept_if_the_suites_folder_changes_during_the_run(self):
        unread = self.write("suite/unread", "1")
        self.write("suite/a.mlir", "// RUN: true\n")
        self.write("suite/b.mlir", "// RUN: echo 2 > %S/unread\n")
        self.cached("suite", "-j1", "--order=lexical")
        unread.write_text("1")
        self.assertEqual(self.cached("suite", "--filter=a.mlir"), set())
        self.assertEqual(self.cached("suite", "--filter=a.mlir"), {"a"})

    def test_a_cache_that_cannot_be_written_is_a_warning(self):
        self.write("a.mlir", "// RUN: mlir-opt %s\n")
        self.write("b.mlir", "// RUN: mlir-opt %s\n")
        self.assertEqual(
            {*self.verdicts("--cache=a.mlir/cache", ".").values()}, {"PASS"}
        )
        self.assertEqual(
            self.last.stderr.count("warning: cannot write to the cache"), 1
        )

    def test_lits_own_commands_a_report_and_another_test_cost_no_hit(self):
        self.write(
            "lit.cfg.py",
            "import lit.formats\nconfig.suffixes = ['.mlir']\n"
            "config.name, config.test_format = 'own', lit.formats.ShTest()\n",
        )
        self.write("a.mlir", "// RUN: cat %s | mlir-opt > %t\n// RUN: diff %t %t\n")
        self.write(
            "jit.mlir",
            "// RUN: mlir-cpu-runner %s --entry-point-result=void\n"
            "llvm.func @main() { llvm.return }\n",
        )
        options = ("--platform=s390x", "--compare", "--xunit-xml-output=out.xml", ".")
        self.assertEqual(self.cached(*options), set())
        self.write("b.mlir", "// RUN: mlir-opt %s\n")
        self.assertEqual(self.cached(*options), {"a", "jit"})


GOOD, BAD = (f"func.func @{name}() {{ return }}\n" for name in ("good", "bad"))
CHECK = "| FileCheck %s --implicit-check-not=bad\n// CHECK: good\n"
PLUGIN = """
int puts(const char *), fflush(void *);
static void add(void) { puts(WORD); fflush(0); }
struct Info { unsigned api; const char *name, *version; void (*add)(void); };
struct Info mlirGetPassPluginInfo(void) { return (struct Info){1, "p", "1", add}; }
"""
STATIC_CAT = """
#include <stdio.h>
int main(void) {
  FILE *file = fopen(PATH, "r");
  for (int c; (c = getc(file)) != EOF;) putchar(c);
}
"""


class StalenessTest(SuiteTest):
    """What changes lies outside the suite, so only what was observed can tell."""

    def compile(self, source, output, *flags, compiler="gcc"):
        argv = [compiler, "-xc", "-", "-o", self.folder / output, *flags]
        subprocess.run(argv, input=source.encode(), check=True)

    def assert_noticed(self, tests, change, *options, cached=None):
        for name, text in tests.items():
            self.write(f"suite/{name}.mlir", f"// RUN: {text}")
        options += (f"--cache={self.plain_folder}/cache", "suite")
        for count in (0, len(tests) if cached is None else cached):
            time.sleep(0.05)
            self.verdicts(*options)
            self.assertEqual(self.report["endian"]["cached"], count, self.last.stdout)
        change()
        verdicts = self.verdicts(*options, status=1)
        self.assertLessEqual({*verdicts.values()}, {"FAIL", "XPASS"}, verdicts)

    def test_inputs(self):
        def change():
            for name in ("a", "parts/b/part"):
                self.write(name, BAD)
            (self.folder / "link").unlink()
            (self.folder / "link").symlink_to("a")

        for name in ("a", "first", "parts/a/part", "parts/b/other"):
            self.write(name, GOOD)
        (self.folder / "link").symlink_to("first")
        self.write(
            "suite/lit.cfg.py",
            "import lit.formats\nconfig.suffixes = ['.mlir']\n"
            "config.name, config.test_format = 'own', lit.formats.ShTest()\n",
        )
        tests = {
            "redirect": f"mlir-opt < %S/../a {CHECK}",
            "link": f"mlir-opt %S/../link {CHECK}",
            "pattern": f"grep -h func %S/../parts/*/part | mlir-opt {CHECK}",
            "preload": f"env LD_PRELOAD=libm.so.6 sed '' %S/../a | mlir-opt {CHECK}",
            "cleared": f"sh -c 'env -i sh -c \"cat %S/../a\"' | mlir-opt {CHECK}",
            "built-in": f"cat %S/../a | mlir-opt {CHECK}",
        }
        self.assert_noticed(tests, change, "--platform=s390x")

    def test_links_on_the_way(self):
        def change():
            (self.folder / "current").unlink()
            (self.folder / "current").symlink_to("v2")

        self.write("v1/sub/a", GOOD)
        self.write("v2/sub/a", BAD)
        (self.folder / "current").symlink_to("v1")
        (self.folder / "alias").symlink_to("current/sub")
        for folder, is_external in ("lit", False), ("sh", True):
            self.write(
                f"suite/{folder}/lit.local.cfg",
                "import lit.formats\n"
                f"config.test_format = lit.formats.ShTest({is_external})",
            )
        commands = {
            "cd": "cd %S/../../current/sub && mlir-opt a",
            "chain": "cd %S/../../alias && mlir-opt < a",
            "relative": "cd %S && cd ../../alias && mlir-opt a",
            "env": "sh -c 'env -C %S/../../alias sed -n p a' | mlir-opt",
        }
        tests = {
            f"{folder}/{name}": f"{command} {CHECK}"
            for folder in ("lit", "sh")
            for name, command in commands.items()
        }
        del tests["sh/relative"]  # There, `..` undoes the link that stands for %S.
        self.assert_noticed(tests, change)

    def test_pass_plugins(self):
        def build(word, *names):
            for name in names:
                self.compile(PLUGIN, name, "-shared", "-fPIC", f'-DWORD="{word}"')

        build("fine", "Passes.plugin")
        tests = {
            name: f"mlir-opt %s --load-pass-plugin=%S/../{name} {CHECK}{GOOD}"
            for name in ("Passes.plugin", "Later.so")
        }
        self.assert_noticed(tests, lambda: build("bad", *tests))

    def test_a_program_that_turns_up_on_the_path(self):
        def change():
            (folder / "check-it").write_text("#!/bin/sh\n")
            (folder / "check-it").chmod(0o755)

        (folder := self.plain_folder / "bin").mkdir()
        self.write("suite/lit.local.cfg", f"config.environment['PATH'] += ':{folder}'")
        self.assert_noticed({"a": "mlir-opt %s && check-it\n// XFAIL: *\n"}, change)

    def test_a_module_of_the_config(self):
        module = (
            "import lit.formats, lit.TestRunner\nclass Format(lit.formats.ShTest):\n"
            "    def execute(self, test, config):\n"
            "        own = [('%own', '{}')]\n"
            "        return lit.TestRunner.executeShTest(test, config, False, own)\n"
        )
        self.write("own_format.py", module.format("true"))
        self.write(
            "suite/lit.cfg.py",
            f"import sys\nsys.path.insert(0, {str(self.folder)!r})\nimport own_format\n"
            "config.name, config.suffixes = 'own', ['.mlir']\n"
            "config.test_format = own_format.Format()\n",
        )
        self.assert_noticed(
            {"a": "mlir-opt %s && %own\n"},
            lambda: self.write("own_format.py", module.format("false")),
        )

    def test_a_tool_that_is_a_link(self):
        def point_at(word):
            source = f'int puts(const char *); int main() {{ puts("{word}"); }}'
            self.compile(source, word, compiler="s390x-linux-gnu-gcc")
            link.unlink(missing_ok=True)
            link.symlink_to(f"../{word}")

        link = self.write("bin/tool", "")
        self.write("own.ini", "[platform]\ninherit = s390x\ntool_dirs = bin\n")
        point_at("good")
        tests = {"a": f"tool {CHECK}"}
        self.assert_noticed(tests, lambda: point_at("bad"), "--platform=own.ini")

    def test_a_program_that_does_not_report(self):
        (source := self.plain_folder / "source").write_text(GOOD)
        static = self.plain_folder / "static"
        self.compile(STATIC_CAT, static, "-static", f'-DPATH="{source}"')
        tests = {
            "direct": f"{static} | mlir-opt {CHECK}",
            "in-a-shell": f"sh -c '{static}; true' | mlir-opt {CHECK}",
        }
        self.assert_noticed(tests, lambda: source.write_text(BAD), cached=0)

    def run_and_remove(self, file, command):
        """Removes `file` when `command` is done, but before its test ends."""

        def is_waiting():
            processes = psutil.process_iter(["cmdline"])
            return any("read-by-now" in (p.info["cmdline"] or ()) for p in processes)

        wait = f"sh -c 'while test -e {file}; do :; done' read-by-now"
        self.write("suite/a.mlir", f"// RUN: {command} && {wait}\n")
        options = (f"--cache={self.plain_folder}/cache", "suite")
        time.sleep(0.05)
        with subprocess.Popen(
            [*COMMAND, "lit", *options], cwd=self.folder, stdout=subprocess.DEVNULL
        ) as run:
            self.wait_until(is_waiting)
            file.unlink()
        self.assertEqual(run.returncode, 0)
        return options

    def test_an_input_that_goes_while_the_test_runs(self):
        (source := self.plain_folder / "a").write_text(GOOD)
        options = self.run_and_remove(source, f"mlir-opt {source}")
        self.assertEqual(self.verdicts(*options, status=1), {"a.mlir": "FAIL"})
