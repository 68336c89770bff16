"""Which tests `mlir-endian audit` understands, and so may skip."""

import dataclasses
import functools
import random
import re
import subprocess
from pathlib import Path

from mlir_endian import audit
from mlir_endian.platform import platforms

from ..support import ROOT
from .audit_support import OPT, RUNNER, WIDE, AuditCase, blob, run


class UnderstandingTest(AuditCase):
    def test_plain_tests_are_cleared(self):
        self.expect_gaps(
            [
                (OPT + "func.func private @f() attributes {my.key = 1}",),
                (run("not mlir-opt %s -cse -verify-diagnostics 2>&1 | grep 'a|b$'"),),
                (run("mlir-opt %s -p 'any(func.func(cse,inline{a=b c=d}))'"),),
                (run("mlir-opt < %s | \\", "mlir-translate --mlir-to-llvmir -"),),
                (run("mlir-opt %s -o - 2>/dev/null | sed s/a/b/ | count 1"),),
                (run("mlir-opt %s|mlir-opt|not FileCheck %s -DFILE=%s", ""),),
            ]
        )

    def test_tools(self):
        self.expect_gaps(
            [
                (RUNNER, "runs-code"),
                (run("foo-opt %s"), "unknown-tool"),
                (run("mlir-opt %s | FileCheck %s", "not lli"), "unknown-tool"),
                (run("mlir-opt %s | env A=1 mlir-opt"), "unknown-tool"),
                (run("mlir-opt %s | not not lli"), "unknown-tool"),
                (run("/elsewhere/mlir-opt %s"), "unknown-tool"),
            ]
        )

    def test_flags(self):
        opt = "// RUN: mlir-opt %s "
        self.expect_gaps(
            [
                (opt + "--pack-weights", "unknown-flag"),
                (opt + "--pass-pipeline='any(cse, pack{a=1})'", "unknown-flag"),
                (opt + "--inline=default-pipeline=pack", "unknown-flag"),
                (opt + "--show-dialects", "unknown-flag"),
                (opt + "--convert-index-to-llvm=index-bitwidth=24", "unknown-flag"),
                (opt + "--convert-index-to-llvm=index-bitwidth=32",),
                (OPT + 'transform.apply_registered_pass "pack" to %0', "unknown-flag"),
            ]
        )

    def test_anything_but_a_plain_pipeline(self):
        self.expect_gaps(
            (test, "unknown-command")
            for test in [
                run("%run"),
                run("not --crash mlir-opt %s"),
                run("mlir-opt %s | FileCheck %s %more"),
                run("mlir-opt %shlibext"),
                run("mlir-opt %S/a.mlir"),
                run("mlir-opt %s -o %t"),
                run("mlir-opt %s > a"),
                run("mlir-opt < a"),
                run("mlir-opt %s $FLAGS"),
                run('mlir-opt %s | grep "$(lli)"'),
                run("mlir-opt `cat %s`"),
                run("mlir-opt '%s"),
                run("mlir-opt %s \\"),
                run("mlir-opt %s | count 1; lli"),
                run("mlir-opt %s | count 1 && lli"),
                run("mlir-opt %s || count 1"),
                run("mlir-opt %s %if a %{ -cse %}"),
                "// DEFINE: %{a} = -cse\n" + run("mlir-opt %{a} %s"),
            ]
        )

    def test_filters_only_follow_tools(self):
        self.expect_gaps(
            [
                (run("mlir-opt %s | sed s/T/i24/ | mlir-opt"), "generated-input"),
                (run("echo a | mlir-opt"), "unknown-command", "generated-input"),
                (run("sed -i s/a/b/ %s", "mlir-opt %s"), "unknown-command"),
                (run("mlir-opt %s | tr a b | tee %s"), "unknown-command"),
            ]
        )

    def test_tools_read_only_the_test(self):
        self.expect_gaps(
            (run(f"mlir-opt {argument}"), "unresolved-path")
            for argument in [
                "%s.other",
                "Inputs/a.mlir",
                "@flags",
                "%s -o a",
                "%s --irdl-file=dialect",
                "%s --transform-preload-library=transform-library-paths=a.mlir",
            ]
        )

    def test_formats(self):
        self.expect_gaps(
            [
                (OPT + 'dense<"0x010000"> : tensor<1x!undefined>', "unknown-format"),
                (OPT + r'dense<"\30x010000"> : tensor<1xi24>', "unknown-format"),
                (OPT + "array<index: 1>", "unknown-format"),
                (OPT + 'tensor_content: "ab"', "unknown-format"),
                (OPT + blob("").replace(" w:", ' "a b":'), "unknown-format"),
            ]
        )
        self.expect_gaps([(OPT, "unknown-format")], "test.ll")

    def test_other_dialects_matter_unless_they_are_only_passed_through(self):
        opaque = run("mlir-opt --allow-unregistered-dialect %s")
        self.expect_gaps(
            [
                (OPT + "%0 = my.cast %1", "unknown-op"),
                (OPT + '"my.a"() "my.b"() : () -> !other<t>', *["unknown-op"] * 2),
                (opaque + '"my.a"()',),
            ]
        )

    def test_a_file_with_no_commands_is_no_test_that_can_be_left_out(self):
        for path in (
            self.write("test.mlir", "module {}"),
            self.folder / "missing.mlir",
        ):
            self.assertTrue(audit.may_depend_on_byte_order(path))

    def test_a_script_is_not_the_tool_of_its_name(self):
        test, bin = self.write("test.mlir", OPT), self.folder / "bin"
        native = platforms.load("native")
        self.write_script("bin/mlir-opt")
        ask = functools.partial(audit.may_depend_on_byte_order, test)
        self.assertTrue(ask(search_path=str(bin)))
        self.assertFalse(ask(search_path=str(bin), launchers=[bin]))
        self.assertFalse(ask(search_path=str(bin), platform=native))
        self.assertTrue(ask(platform=dataclasses.replace(native, tool_dirs=(bin,))))

    def test_a_suites_substitutions(self):
        test = self.write("test.mlir", run("%opt %s"))
        ask = functools.partial(audit.may_depend_on_byte_order, test)
        self.assertFalse(ask(substitutions=[("%opt", "mlir-opt -cse")]))
        self.assertTrue(ask(substitutions=[("%opt", "mlir-opt -emit-bytecode")]))
        self.assertTrue(ask(substitutions=[("%opt", "mlir-opt"), ("opt", "opt -x")]))
        by_path = [("%opt", "/launchers/mlir-opt")]
        self.assertTrue(ask(substitutions=by_path))
        self.assertFalse(ask(substitutions=by_path, launchers=[Path("/launchers")]))

    def test_words_that_a_config_redefines(self):
        test = self.write("inner/test.mlir", OPT)
        for config, is_kept in [
            ("config.substitutions.append(('%opt', 'mlir-opt -cse'))", False),
            ("config.substitutions += [('mlir-opt', 'mlir-opt -emit-bytecode')]", True),
            ("config.substitutions.insert(0, ('FileCheck', checker))", True),
            ("tools = ('mlir-opt', 'foo-opt')", False),
        ]:
            with self.subTest(config):
                self.write("lit.local.cfg", config)
                self.assertEqual(audit.may_depend_on_byte_order(test), is_kept)

    def test_upstream_lists_each_flag_that_is_understood(self):
        folder = platforms.load("native").tool_dirs[0]
        listed = set()
        for tool in ("mlir-opt", "mlir-translate"):
            text = subprocess.check_output([folder / tool, "--help-hidden"], text=True)
            listed.update(re.findall(r"^ +--?([\w-]+)", text, re.M))
        text = (ROOT / "utils/mlir_endian/audit/upstream.cfg").read_text()
        flags = re.findall(r"^understood flag\S*(.*(?:\n .*)*)", text, re.M)
        self.assertGreater(len(" ".join(flags).split()), 400)
        self.assertEqual(set(" ".join(flags).split()) - listed, set())

    def test_odd_commands_never_crash(self):
        generator = random.Random(1)
        words = "mlir-opt cat split-file sed not env -o -p = %s %S/ %t %% * [ \0 \xe9"
        pieces = [*words.split(), *"|&;<>'\"\\(){}/", *" " * 9, "\n// RUN:"]
        cleared = 0
        for _ in range(500):
            line = "".join(generator.choices(pieces, k=generator.randrange(12)))
            cleared += not audit.may_depend_on_byte_order(
                self.write("test.mlir", run(line))
            )
        self.assertLess(cleared, 250)


class RunLineTest(AuditCase):
    def test_sensitive_flags_are_found_in_any_line(self):
        self.expect(
            [
                (run("mlir-opt %s --emit-\\") + "// RUN:bytecode", "bytecode"),
                (run("mlir-opt %s %if a %{ -emit-bytecode %}"), "bytecode"),
                (run("true && mlir-opt -emit-bytecode > %t"), "bytecode"),
                ("// REQUIRES: absent\n" + run("mlir-opt -emit-bytecode"), "bytecode"),
                (b"// RUN: echo \xff -emit-bytecode", "bytecode"),
            ]
        )

    def test_a_word_is_located_in_its_continuation(self):
        self.write("a.mlir", "// \xe9\n" + run("mlir-opt %s \\", "  --pack"))
        self.assertRegex(self.endian("audit", "a.mlir").stdout, r"\Aa.mlir:3:13: ")

    def test_an_input_whose_name_is_not_ascii(self):
        self.write("\u4e2d.mlir", WIDE)
        self.expect([(run("mlir-opt %S/\u4e2d.mlir"), "hex-literal")])

    def test_a_pipe(self):
        result = self.endian("audit", "/dev/stdin", input=run("true -emit-bytecode"))
        self.assertIn("[bytecode]", result.stdout)


class ConfigTest(AuditCase):
    def test_questions_about_the_processor_at_any_level(self):
        test = self.write("a/b/test.mlir", OPT)
        for name in ("a/b/lit.local.cfg", "a/lit.local.cfg.py", "lit.cfg.py"):
            self.write("lit.cfg.py", "")
            for config, asks in [
                ("if sys.byteorder == 'big': config.unsupported = True", True),
                ("from sys import byteorder as order", True),
                ("order = getattr(sys, 'byteorder')", True),
                ("config.available_features.add(platform.machine())", True),
                ("cpu = os.uname()[4]", True),
                ("cpu = os.popen('uname -m').read()", True),
                ("one = struct.pack('H', 1)", True),
                ("config.unsupported = 'a' in config.root.host_triple", True),
                ("config.excludes = [f'{config.host_arch}.mlir']", True),
                ("skip = lit_config.params['target_triple']", True),
                ("skip = config.cpu in ('s390x', 'b')", True),
                ("skip = 'host-byteorder-big-endian' in features", True),
                ("asan = f'libclang_rt.asan-{config.host_arch}.so'", False),
                ("mlir_endian.harness.configure(config)  # sys.byteorder", False),
                ("import platform\nskip = platform.system() == 'Windows'", False),
                ("found = re.search('a', archive)", False),
            ]:
                with self.subTest(config, name=name):
                    self.write(name, config)
                    for table in (None, []):
                        kept = audit.may_depend_on_byte_order(test, substitutions=table)
                        self.assertEqual(kept, asks)

    def test_the_question_is_named_and_holds_only_below_its_config(self):
        self.write("a/lit.local.cfg", "\nconfig.unsupported = sys.byteorder == b")
        self.write("a/test.mlir", OPT)
        self.write("b/test.mlir", OPT)
        self.assertRegex(
            self.endian("audit", ".").stdout,
            r"\Aa/test.mlir:1:4: warning: lit.local.cfg:2 .*'byteorder'.*\n\Z",
        )
