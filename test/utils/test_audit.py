"""`mlir-endian audit`: what it finds, what it leaves alone and how it prints."""

import dataclasses
import functools
import json
import random
import re
import shutil
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

UTILS = Path(__file__).resolve().parents[2] / "utils"
sys.path.insert(0, str(UTILS))

from mlir_endian import audit, platforms  # noqa: E402
from mlir_endian.audit.findings import DamagedError  # noqa: E402

OPT = "// RUN: mlir-opt %s | FileCheck %s\n"
RUNNER = "// RUN: mlir-opt %s | \\\n// RUN:   mlir-cpu-runner -e main\n"
CAST = "%1 = vector.bitcast %0 : vector<2xi32> to vector<8xi8>\n"
WIDE = 'dense<"0x010000020000"> : tensor<2xi24>\n'


def run(*lines):
    return "".join(f"// RUN: {line}\n" for line in lines)


def blob(use, data="0500000006000000"):
    resources = f'builtin: {{ w: "0x04000000{data}" }}'
    return f"{use}\n{{-# dialect_resources: {{ {resources} }} #-}}\n"


def tensor_proto(text):
    return f'#tf_type<tensor_proto : "0x{("tftensor$" + text).encode().hex()}">'


def field(number, payload):
    return bytes([number * 8 + 2, len(payload)]) + payload


def graph(dtype):
    tensor = bytes([8, dtype]) + field(2, b"") + field(4, b"\5\0\0\0")
    attribute = field(1, b"value") + field(2, field(8, tensor))
    return field(1, field(1, b"node") + field(5, attribute))


def tflite(tensor_type):
    """One subgraph of one tensor, whose buffer has four bytes."""

    def table(*slots):
        slots += (None,) * (6 - len(slots))
        offsets = [0 if slot is None else 4 + 4 * i for i, slot in enumerate(slots)]
        return struct.pack("<8H7I", 16, 28, *offsets, 16, *[s or 0 for s in slots])

    # A table takes 44 bytes and starts at its 16th. Offsets count from their slot.
    parts = [
        struct.pack("<I4s", 24, b"TFL3"),
        table(None, None, 52 - 36, None, 156 - 44),
        struct.pack("<2I", 1, 76 - 56),
        table(104 - 80),
        struct.pack("<2I", 1, 128 - 108),
        table(None, tensor_type, 1),
        struct.pack("<3I", 2, 184 - 160, 184 - 164),
        table(212 - 188),
        struct.pack("<2I", 4, 5),
    ]
    return b"".join(parts)


class AuditCase(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="it's a ")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, content, name="test.mlir"):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def expect(self, cases, name="test.mlir"):
        """Each case is a file's content, then the kinds that make it sensitive."""
        for content, *kinds in cases:
            forms = [content]
            if isinstance(content, str):
                forms.append("\ufeff" + content.replace("\n", "\r\n"))
            for form in forms:
                with self.subTest(form):
                    path = self.write(form, name)
                    report = audit.audit_file(path)
                    found = filter(report.affects_result, report.findings)
                    self.assertEqual([f.kind.name for f in found], kinds)
                    is_kept = bool(kinds or report.gaps)
                    self.assertEqual(audit.is_sensitive(path), is_kept)

    def expect_gaps(self, cases, name="test.mlir", **options):
        """Each case is a test, then the kinds of what is not understood in it."""
        for content, *kinds in cases:
            for form in (content, content.replace("\n", "\r\n")):
                with self.subTest(form):
                    path = self.write(form, name)
                    report = audit.audit_file(path, **options)
                    self.assertEqual([gap.kind.name for gap in report.gaps], kinds)
                    self.assertFalse(report.is_sensitive)
                    self.assertEqual(
                        audit.may_depend_on_byte_order(path, **options), bool(kinds)
                    )

    def write_script(self, name):
        self.write("#!/bin/sh\n", name).chmod(0o755)

    def run_audit(self, *arguments):
        command = [sys.executable, UTILS / "mlir-endian", "audit", *arguments]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True)


class ConstructTest(AuditCase):
    def test_literals(self):
        many = ", ".join(map(str, range(101)))
        pairs = "llvm.mlir.global @g(dense<[(1.0, 2.0)]> : tensor<1xcomplex<f32>>) : "
        self.expect(
            [
                ('dense<"0x010000020000"> : tensor<2xi24>', "hex-literal"),
                ('dense < "0x010000020000" >\n : vector< 2 x si24 >', "hex-literal"),
                ('sparse<[[0]], "0x010000"> : tensor<2xi24>', "hex-literal"),
                ('!e = f80\n!t = tensor<1x!e>\ndense<"0x00"> : !t', "hex-literal"),
                ('memref.global @g : memref<2xi48> = dense<"0x00">', "hex-literal"),
                ('dense<"0x05000000"> : tensor<9xi32>', "hex-splat"),
                ('dense<"0x05000600"> : tensor<2xcomplex<i16>>', "hex-splat"),
                ('dense<"0x05000600"> : tensor<2xi16>',),
                ('dense<"0x05"> : tensor<9xi8>',),
                ('dense<"0x0500"> : tensor<9x!tf_type.string>',),
                ("dense<[1.0, 2.0]> : tensor<2xtf32>", "dense-tf32"),
                ("func.func private @f(tensor<2xtf32>)",),
                ("arith.constant 1.0 : tf32",),
                ("dense<1> : tensor<2xi32> to tensor<2xtf32>", "dense-tf32"),
                (f"dense<[{many}]> : tensor<101xi24>", "hex-printing"),
                (f"dense<[{many}]> : tensor<101xi32>",),
                (f"dense<[{many}]> : tensor<101xi32> tensor<101xi48>", "hex-printing"),
                ("dense<1> : tensor<101xi24>",),
                ("constant dense<1> : vector<101xi24> constant 2", "hex-printing"),
                ("dense<[1, 2]> : tensor<2xi24> to tensor<?xi24>", "hex-printing"),
                ("arith.constant 1.0 : tf32 into memref<8xtf32>", "dense-tf32"),
                ("dense<[1, 2]> : tensor<2xi24>",),
                ("dense<0> : tensor<2xi0>", "dense-i0"),
                (pairs + "!llvm.array<1 x i64>", "raw-export"),
                (pairs + "!llvm.array<1 x struct<(f32, f32)>>",),
            ]
        )

    def test_each_part_of_a_split_file_has_its_own_names(self):
        use = 'dense<"0x010000020000"> : !t\n// -----\n'
        view = "dense_resource<w> : tensor<2xi32>"
        self.expect(
            [
                (f"!t = tensor<6xi8>\n{use}!t = tensor<2xi24>\n{use}", "hex-literal"),
                (
                    blob(view) + "// -----\n" + blob(view, "05000000"),
                    "resource-blob",
                    "untyped-blob",
                ),
            ]
        )

    def test_blobs(self):
        self.expect(
            [
                (blob("dense_resource<w> : tensor<2xi32>"), "resource-blob"),
                (blob("#my.elements<w> : tensor<1xcomplex<f32>>"), "resource-blob"),
                (blob("dense_resource<w> : tensor<8xi8>"),),
                (blob("dense_resource<w> : tensor<3xi32>"), "untyped-blob"),
                (blob("dense_resource<w> : tensor<2x!my.type>"), "untyped-blob"),
                (blob("my.weights from w"), "untyped-blob"),
                (blob("func.func private @w()"),),
                ("dense_resource<__elided__> : tensor<2xi32>",),
            ]
        )

    def test_comments_and_strings_are_not_constructs(self):
        self.expect(
            [
                ('// CHECK: dense<"0x010000020000"> : tensor<2xi24>',),
                ("// CHECK: --emit-bytecode\n" + OPT,),
                (r'{a = "\" dense<[1.0]> : tensor<1xtf32>"}',),
                ('{a = "//", b = dense<1.0> : tensor<1xtf32>}', "dense-tf32"),
                (blob("// dense_resource<w> : tensor<2xi32>"),),
                (f"{RUNNER}// {CAST}",),
            ]
        )

    def test_flags(self):
        run = "// RUN: mlir-opt %s "
        target = "\n#t = #spirv.target_env<>"
        hex_flag = "--mlir-print-elementsattrs-with-hex-if-larger"
        self.expect(
            [
                (run + "-emit-bytecode", "bytecode"),
                (run + "--emit-bytecode=false",),
                (run + "--emit-'bytecode'", "bytecode"),
                ("// DEFINE: %{f} = --emit-bytecode\n" + run + "%{f}", "bytecode"),
                (run + "--serialize-spirv", "spirv-binary"),
                (run + "--test-spirv-roundtrip",),
                (run + "--gpu-module-to-binary",),
                (run + "--gpu-module-to-binary" + target, "spirv-binary"),
                (run + "-p 'any(gpu-module-to-binary{a=b})'" + target, "spirv-binary"),
                (f"{run}{hex_flag}=1\ndense<[1, 2]> : tensor<2xi24>", "hex-printing"),
                (f"{run}{hex_flag}=-1\ndense<[1, 2]> : tensor<200xi24>",),
                (OPT + "// XFAIL: target=s390x-{{.*}}", "byte-order-marker"),
                (OPT + "// XFAIL: system-windows",),
            ]
        )

    def test_casts_matter_only_where_the_code_may_run(self):
        generic = '"llvm.bitcast"(%0) {a = 1 : i8} : (vector<4xi8>) -> i32'
        tf_cast = '"tf.Bitcast"(%0) : (tensor<i16>) -> tensor<2xi8>'
        self.expect(
            [
                (CAST, "bitcast"),
                (RUNNER + CAST, "bitcast"),
                ("// RUN: %{run}\n" + CAST, "bitcast"),
                (OPT + CAST,),
                (generic, "bitcast"),
                (generic.replace("a = 1 : i8", "endian.guarded"),),
                ("llvm.bitcast %0 : i32 to f32",),
                ("vector.bitcast %0 : vector<2xi32> to vector<2xf32>",),
                (OPT + tf_cast, "tf-bitcast"),
            ]
        )

    def test_other_projects_casts(self):
        types = " : (tensor<i16>) -> tensor<2xi8>"
        spirv = "spirv.Bitcast %0 : vector<2xi32> to i64"
        self.expect(
            [
                (OPT + "stablehlo.bitcast_convert %0" + types, "tensor-bitcast"),
                (OPT + '"stablehlo.bitcast_convert"(%0)' + types, "tensor-bitcast"),
                (OPT + '"tfl.bitcast"(%0)' + types, "tensor-bitcast"),
                (OPT + '"tfl.bitcast"(%0) : (!a) -> !b', "tensor-bitcast"),
                (OPT + '"tfl.bitcast"(%0) : (tensor<i32>) -> tensor<f32>',),
                (RUNNER + spirv, "bitcast"),
                (OPT + spirv,),
            ]
        )

    def test_punning(self):
        store = "llvm.store %v, %p : i32, !llvm.ptr\n"
        load = "%r = llvm.load %p : !llvm.ptr -> {}\n".format
        string = 'llvm.mlir.global constant @g("\\05\\00")\n'
        address = "%p = llvm.mlir.addressof @g : !llvm.ptr\n"
        view = (
            "memref.store %v, %b[%i] : memref<8xi8>\n"
            "%m = memref.view %b[%i][] : memref<8xi8> to memref<2xi32>\n"
            "%r = memref.load %m[%i] : memref<2xi32>\n"
        )
        self.expect(
            [
                (store + load("i8"), "memory-punning"),
                (store + load("f32"),),
                (store + load("vector<4xi32>"),),
                (store + "}\nllvm.func @next(%p: !llvm.ptr) {\n" + load("i8"),),
                (string + address + load("i16"), "memory-punning"),
                (string + address + load("i8"),),
                (view, "memory-punning"),
                (view.partition("\n")[2],),
            ]
        )

    def test_tensorflow_attributes(self):
        self.expect(
            [
                (tensor_proto('dtype: DT_HALF tensor_content: "ab"'), "tensor-proto"),
                (tensor_proto("dtype: DT_HALF half_val: 1"),),
                ('#tfl<const_bytes : "0x05000000">', "const-bytes"),
            ]
        )

    def test_text_protos(self):
        self.expect(
            [
                ('dtype: DT_FLOAT tensor_content: "abcd"', "tensor-content"),
                ("tensor_content : '}{' tensor_shape < > dtype: 5", "tensor-content"),
                ('dtype: DT_INT16 tensor_content: "" "ab"', "tensor-content"),
                ('dtype: DT_FLOAT tensor_content: ""',),
                ('dtype: DT_INT8 tensor_content: "a"',),
                ('dtype: DT_FLOAT # tensor_content: "abcd"\n',),
                ('dtype: DT_FLOAT string_val: "tensor_content: "',),
            ],
            "graph.pbtxt",
        )

    def test_binary_files_go_by_content(self):
        self.expect(
            [
                (b"ML\xefR\x0d", "bytecode"),
                (b"\x07\x23\x02\x03", "spirv-binary"),
                (graph(dtype=3), "tensor-content"),
                (graph(dtype=6),),
                (tflite(tensor_type=2), "tflite-buffer"),
                (tflite(tensor_type=9),),
                (b"\x7fELF\x02\x01",),
            ],
            "data",
        )

    def test_damaged_models_are_reported_as_such(self):
        generator = random.Random(1)
        refused = 0
        for model in [graph(3), tflite(2)] * 20:
            data = bytearray(model)
            data[generator.randrange(len(data))] = generator.randrange(256)
            try:
                audit.audit_file(self.write(bytes(data), "model.pb"))
            except DamagedError:
                refused += 1
        self.assertGreater(refused, 0)

    def test_follows_the_files_that_a_test_reads(self):
        self.write(b"ML\xefR\x0d", "Inputs/a b")
        self.write("module {}", "Inputs/plain.mlir")
        self.expect(
            [
                ('// RUN: mlir-opt "%S/Inputs/a b"', "bytecode"),
                ("// RUN: mlir-opt --library=%p/Inputs/a*", "bytecode"),
                ("// RUN: mlir-opt %S/Inputs/plain.mlir %S/missing",),
            ]
        )


class UnderstandingTest(AuditCase):
    def test_plain_tests_are_cleared(self):
        self.write("module {}", "Inputs/a b.mlir")
        self.expect_gaps(
            [
                (OPT + "func.func private @f() attributes {my.key = 1}",),
                (run("not mlir-opt %s -cse -verify-diagnostics 2>&1 | grep 'a|b$'"),),
                (run("mlir-opt %s -p 'any(func.func(cse,inline{a=b c=d}))'"),),
                (run("mlir-opt < %s | \\", "mlir-translate --mlir-to-llvmir -"),),
                (run("mlir-opt %s -o %t.a && mlir-opt %t.a > %t", "mlir-opt %t"),),
                (run("rm -rf %t", "split-file %s %t", "cat %t/a.mlir | mlir-opt"),),
                (run('mlir-opt "%{S:real}/Inputs/a b.mlir" | sed s/a/b/ | count 1'),),
                ("// DEFINE: %{a} = -cse\n" + run("mlir-opt %{a} %s"),),
            ]
        )

    def test_tools(self):
        self.expect_gaps(
            [
                (RUNNER, "runs-code"),
                (run("foo-opt %s"), "unknown-tool"),
                (run("mlir-opt %s | FileCheck %s; not lli"), "unknown-tool"),
                (run("%S/mlir-opt %s"), "unknown-tool"),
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

    def test_commands(self):
        bomb = "".join(
            f"// DEFINE: %{{a{i + 1}}} = %{{a{i}}}%{{a{i}}}\n" for i in range(60)
        )
        self.expect_gaps(
            (test, "unknown-command")
            for test in [
                run("%run"),
                run("mlir-opt %s | FileCheck %s %more"),
                run("mlir-opt %s $FLAGS"),
                run("mlir-opt `cat %s`"),
                run("mlir-opt '%s"),
                run("env A=1 mlir-opt %s"),
                run("not --crash mlir-opt %s"),
                bomb + run("echo %{a60}"),
            ]
        )

    def test_generated_input(self):
        self.expect_gaps(
            (test, "generated-input")
            for test in [
                run("sed s/T/i24/ %s | mlir-opt"),
                run("grep -v a %s | cat | mlir-opt"),
                run("echo a > %t", "mlir-opt %t"),
                run("echo a > %t", "mlir-opt %s >> %t", "mlir-opt < %t"),
                run("mlir-opt %s -o %t", "sed -i s/a/b/ %t", "mlir-opt %t"),
                run("split-file %s %t", "cp %s %t/./a", "mlir-opt %t/a"),
                run("sed -i s/a/b/ %s", "mlir-opt %s"),
            ]
        )

    def test_unresolved_paths(self):
        self.write("module {}", "Inputs/a.mlir")
        self.expect_gaps(
            (run(f"mlir-opt {argument}"), "unresolved-path")
            for argument in [
                "%S/missing.mlir",
                "%S/Inputs/b*",
                "%S/Inputs",
                "Inputs/a.mlir",
                "%T/shared.mlir",
                "@flags",
                "%s --irdl-file=dialect",
                "%s --transform-preload-library=transform-library-paths=a.mlir",
            ]
        )

    def test_formats(self):
        self.write(b"\x93NUMPY\x01\x00", "a.npy")
        self.write("{}", "a.json")
        self.write(graph(3)[:-2], "cut.pb")
        self.expect_gaps(
            [
                (run("mlir-opt %S/a.npy"), "foreign-format"),
                (run("mlir-opt %S/a.json"), "unknown-format"),
                (run("mlir-opt %S/cut.pb"), "unknown-format"),
                (run("mlir-opt %s | diff - %S/a.json"),),
                (OPT + 'dense<"0x010000"> : tensor<1x!undefined>', "unknown-format"),
                (OPT + r'dense<"\30x010000"> : tensor<1xi24>', "unknown-format"),
                (OPT + "array<index: 1>", "unknown-format"),
                (OPT + 'tensor_content: "ab"', "unknown-format"),
                (run("split-file %s %t", "mlir-opt %t/a.json"), "unknown-format"),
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
        for path in (self.write("module {}"), self.folder / "missing.mlir"):
            self.assertTrue(audit.may_depend_on_byte_order(path))

    def test_a_script_is_not_the_tool_of_its_name(self):
        test, bin = self.write(OPT), self.folder / "bin"
        native = platforms.load("native")
        self.write_script("bin/mlir-opt")
        ask = functools.partial(audit.may_depend_on_byte_order, test)
        self.assertTrue(ask(search_path=str(bin)))
        self.assertFalse(ask(search_path=str(bin), launchers=[bin]))
        self.assertFalse(ask(search_path=str(bin), platform=native))
        self.assertTrue(ask(platform=dataclasses.replace(native, tool_dirs=(bin,))))

    def test_a_suites_substitutions(self):
        test = self.write(run("%opt %s"))
        ask = functools.partial(audit.may_depend_on_byte_order, test)
        self.assertFalse(ask(substitutions=[("%opt", "mlir-opt -cse")]))
        self.assertTrue(ask(substitutions=[("%opt", "mlir-opt -emit-bytecode")]))
        by_path = [("%opt", "/launchers/mlir-opt")]
        self.assertTrue(ask(substitutions=by_path))
        self.assertFalse(ask(substitutions=by_path, launchers=[Path("/launchers")]))

    def test_words_that_a_config_redefines(self):
        test = self.write(OPT, "inner/test.mlir")
        for config, is_kept in [
            ("config.substitutions.append(('mlir-opt', 'mlir-opt -cse'))", False),
            ("config.substitutions += [('mlir-opt', 'mlir-opt -emit-bytecode')]", True),
            ("config.substitutions.insert(0, ('FileCheck', checker))", True),
            ("tools = [ToolSubst('mlir-opt', extra_args=flags)]", True),
            ("tools = ('mlir-opt', 'foo-opt')", False),
        ]:
            with self.subTest(config):
                self.write(config, "lit.local.cfg")
                self.assertEqual(audit.may_depend_on_byte_order(test), is_kept)

    def test_upstream_lists_each_flag_that_is_understood(self):
        folder = platforms.load("native").tool_dirs[0]
        listed = set()
        for tool in ("mlir-opt", "mlir-translate"):
            text = subprocess.check_output([folder / tool, "--help-hidden"], text=True)
            listed.update(re.findall(r"^ +--?([\w-]+)", text, re.M))
        text = (UTILS / "mlir_endian/audit/upstream.cfg").read_text()
        flags = re.findall(r"^understood flag(.*(?:\n .*)*)", text, re.M)
        self.assertGreater(len(" ".join(flags).split()), 400)
        self.assertEqual(set(" ".join(flags).split()) - listed, set())

    def test_odd_commands_never_crash(self):
        generator = random.Random(1)
        words = "mlir-opt cat split-file sed not env -o -p = %s %S/ %t %% * [ \0 \xe9"
        pieces = [*words.split(), *"|&;<>'\"\\(){}/", *" " * 9, "\n// RUN:"]
        cleared = 0
        for _ in range(500):
            line = "".join(generator.choices(pieces, k=generator.randrange(12)))
            cleared += not audit.may_depend_on_byte_order(self.write(run(line)))
        self.assertLess(cleared, 250)


class DeclarationsTest(AuditCase):
    OWN = (
        "\ufeff# Ours.\r\n"
        "understood tool foo-opt\r\n"
        "understood filter filecheck\r\n"
        "understood flag --foo-*  # Passes.\r\n"
        "  weights\r\n"
        "understood op foo.*\r\n"
        "sensitive flag --foo-pack: packs in host order\r\n"
        "sensitive op foo.view\r\n"
        "sensitive tool foo-dump\r\n"
    )

    def test_understood(self):
        self.expect_gaps(
            [
                (run("foo-opt %s --foo-fold -cse | filecheck -x %s") + "foo.add",),
                (run("foo-opt %s --bar"), "unknown-flag"),
                (run("foo-opt %s --weights=w.bin"), "unresolved-path"),
                (run("foo-opt -allow-unregistered-dialect %s") + "bar.a", "unknown-op"),
            ],
            declarations=[self.write(self.OWN, "own")],
        )

    def test_sensitive_wins_and_is_found_above_the_test(self):
        self.write(self.OWN, "endian-audit.cfg")
        self.expect(
            [
                (run("foo-opt %s --foo-pack=0"), "declared"),
                (run("foo-opt %s -p 'any(foo-pack{a=1})'"), "declared"),
                (run("foo-dump %s"), "declared"),
                (OPT + "%0 = foo.view %1", "declared"),
                (
                    run("mlir-opt -allow-unregistered-dialect") + '"foo.view"()',
                    "declared",
                ),
                (OPT + "// foo.view\nfoo.view_of",),
            ],
            "inner/test.mlir",
        )

    def test_option(self):
        self.write(self.OWN, "own")
        self.write(run("foo-opt %s --foo-pack"))
        self.assertRegex(
            self.run_audit("--declare", "own", "test.mlir").stdout,
            r"\Atest.mlir:1:22: warning: foo-pack is declared sensitive: packs.*\n\Z",
        )

    def test_mistakes_are_located(self):
        self.write(OPT)
        for text, cause in [
            ("\nsensitive pass a", "own:2: expected names after one of"),
            ("understood tool", "own:1: expected names"),
            ("understood flag a, b", "own:1: 'a,' is not a name"),
            (b"\xff", "own: .*utf-8"),
        ]:
            self.write(text, "own")
            result = self.run_audit("--declare=own", "test.mlir")
            self.assertEqual(result.returncode, 2)
            self.assertRegex(result.stderr, rf"\Amlir-endian: error: {cause}.*\n\Z")
        self.assertIn("none: No such", self.run_audit("--declare=none", ".").stderr)


class CommandTest(AuditCase):
    def test_says_what_is_not_understood(self):
        self.write(run("mlir-opt %s --pack"))
        self.write("Text.", "README")
        self.write(b"\x93NUMPY\x01\x00", "a.npy")
        result = self.run_audit(".")
        self.assertIn("test.mlir:1:23: warning: not understood: 'pack'", result.stdout)
        self.assertIn("0 of 3 files depend on byte order, and 2 more", result.stderr)
        self.assertEqual(self.run_audit("--list", ".").stdout, "a.npy\ntest.mlir\n")
        self.assertIn("not understood", self.run_audit("README").stdout)
        document = json.loads(self.run_audit("--json", ".").stdout)
        self.assertEqual(document["not_understood"], ["a.npy", "test.mlir"])

    def test_repaired_only_where_the_tools_load_the_plugin(self):
        self.write(WIDE, "Inputs/a.mlir")
        for tool, advice in [
            ("mlir-opt", "repaired by the plugin"),
            ("mlir-translate", "repaired by the harness's copy of mlir-translate"),
            ("foo-opt", "'foo-opt' is not known to load"),
            ("%stock-mlir-opt", "'%stock-mlir-opt' is not known to load"),
            ("env MLIR_ENDIAN_STOCK=1 mlir-opt", "is not known to load"),
        ]:
            self.write(run(f"{tool} %S/Inputs/a.mlir | FileCheck %s"))
            records = json.loads(self.run_audit("--json", ".").stdout)["findings"]
            in_test, in_input = (r for r in records if r["kind"] == "hex-literal")
            for record in (in_test, in_input):
                self.assertIn(advice, record["advice"])
                self.assertEqual(record["repaired"], advice.startswith("repaired"))

    def test_a_platform_shows_what_its_tools_are(self):
        self.write("[platform]\ninherit = native\ntool_dirs = bin\n", "own.ini")
        self.write_script("bin/script-opt")
        real = platforms.load("native").tool_dirs[0] / "mlir-opt"
        (self.folder / "bin/renamed").symlink_to(real)
        (self.folder / "bin/mlir-opt").symlink_to(shutil.which("true"))
        for tool in ("renamed", "script-opt", "mlir-opt"):
            self.write(run(f"{tool} %s") + WIDE)
            output = self.run_audit("--platform=own.ini", "test.mlir").stdout
            self.assertEqual("repaired by the plugin" in output, tool == "renamed")

    def test_fail_on(self):
        for content, statuses in [
            (OPT + CAST, [0, 0]),
            (OPT + WIDE, [1, 0]),
            (OPT + blob("dense_resource<w> : tensor<3xi32>"), [1, 1]),
            (run("foo-opt %s"), [1, 1]),
        ]:
            self.write(content)
            for options in ([], ["--list"]):
                results = [
                    self.run_audit(*options, f"--fail-on={level}", ".").returncode
                    for level in ("any", "unrepaired")
                ]
                self.assertEqual(results, statuses, content)

    def test_prints_like_a_compiler(self):
        self.write(f"{OPT}{CAST}  dense<1.0> : tensor<2xtf32>")
        result = self.run_audit("test.mlir")
        self.assertEqual(result.returncode, 0)
        note, warning = result.stdout.splitlines()
        self.assertRegex(note, r"^test.mlir:2:6: note: .* endian-legalize-bitcast")
        self.assertRegex(warning, r"^test.mlir:3:3: warning: .*; repaired by the plug")

    def test_list_has_tests_and_models_but_not_inputs(self):
        self.write(b"ML\xefR", "Inputs/x")
        self.write("// RUN: mlir-opt %S/Inputs/x", "reads.mlir")
        self.write(OPT + CAST, "endian-le-specific.mlir")
        self.write(graph(3), "model.pb")
        self.assertEqual(self.run_audit("--list", ".").stdout, "model.pb\nreads.mlir\n")

    def test_json(self):
        self.write("\n" + blob("dense_resource<w> : tensor<3xi32>"))
        document = json.loads(self.run_audit("--json", ".").stdout)
        self.assertEqual(document["sensitive"], ["test.mlir"])
        (finding,) = document["findings"]
        self.assertEqual((finding["line"], finding["column"]), (2, 1))
        self.assertIs(finding["repaired"], False)
        self.assertIn("has 8 bytes, but its type needs 12", finding["message"])

    def test_trouble_takes_one_line(self):
        self.write(graph(3)[:-2], "cut.pb")
        for path, cause in (("cut.pb", "cut short"), ("missing", "no file")):
            result = self.run_audit(path)
            self.assertEqual(result.returncode, 2)
            self.assertIn(cause, result.stderr.splitlines()[0])
            self.assertNotIn("Traceback", result.stderr)
