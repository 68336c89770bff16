"""`mlir-endian diff`: on the real s390x tools, and on scripts for odd behaviour."""

import json
import os
import signal
import subprocess
import time
import unittest

from mlir_endian.explain import listing, parts, stages, values

from ..support import COMMAND, CommandTest

RESOURCE = '{-# dialect_resources: { builtin: { w: "0x040000000500000006000000" } } #-}'
BLOB = f"""func.func @f() -> tensor<2xi32> {{
  %0 = arith.constant dense_resource<w> : tensor<2xi32>
  return %0 : tensor<2xi32>
}}
{RESOURCE}
"""
SWAPPED = [["5", "83886080"], ["6", "100663296"]]


class ValuesTest(unittest.TestCase):
    def test_patterns(self):
        dense = "a = dense<{}> : tensor<2x{}>".format
        four, two = (f"bytes reversed in groups of {size}" for size in (4, 2))
        for reference, test, pattern, first in [
            (dense("[1, -2]", "i16"), dense("[256, -257]", "i16"), two, (0, 1, 256)),
            (dense("1", "i32"), dense("[1, 16777216]", "i32"), four, (1, 1, 1 << 24)),
            (dense('"0x003C0040"', "f16"), dense('"0x3C004000"', "f16"), two, None),
            (dense("1.5", "f32"), dense("6.896490e-41", "f32"), four, None),
            (dense("1.0", "bf16"), dense("0x803F", "bf16"), two, None),
            ("[half 0xH3C00]", "[half 0xH003C]", two, None),
            ("array<i16: 3, 1>", "array<i16: 3, 256>", two, (1, 1, 256)),
            ("( 1, 0, 2 )", "( 2, 0, 1 )", "the same values in another order", None),
            (
                dense('"0xFEFFFF070000"', "i24"),
                dense('"0xFEFFFF000000"', "i24"),
                "every element after the first is zero",
                (1, 7, 0),
            ),
            ("count: 3", "count: 4", None, (0, 3, 4)),
        ]:
            with self.subTest(reference):
                mismatch = values.compare_lines(reference, test)
                self.assertEqual(mismatch.pattern, pattern)
                if first:
                    self.assertEqual(mismatch.elements[0], values.Element(*first))

    def test_parts_of_a_wider_number(self):
        wide = "dense<[30064771077, 6]> : tensor<2xi64>"
        for constant, reference, test, pattern in [
            (wide, "( 5, 6 )", "( 7, 0 )", "half of a wider number"),
            ("array<i32: 67305985>", "1", "4", "part of a wider number"),
            ("x = 1.0 : f64", "0", "1072693248", "half of a wider number"),
            ("", "5", f"{5 << 32}", "the two halves of a 64-bit number have"),
            (wide, "( 5, 6 )", "( 7, 1 )", "none"),
            ("dense<[5, 7]> : tensor<2xi32>", "5", "7", "none"),
        ]:
            with self.subTest(constant):
                found = parts.recognize(
                    values.compare_lines(reference, test), [constant]
                )
                self.assertRegex(found.pattern or "none", f"^{pattern}")

    def test_a_pass_has_one_name_in_every_version(self):
        for title in [
            "Before my::Pass (my-pass)",
            "After my::Pass Failed (my-pass) ('func.func' operation: @f)",
            "Before my::Pass: my-pass",
            "After my::Pass Failed: my-pass{a={b(c)} d=1 } ('func.func' operation: @f)",
        ]:
            header = stages.DUMP_HEADER.match(f"// -----// IR Dump {title} //----- //")
            self.assertEqual(header.group("name", "flag"), ("my::Pass", "my-pass"))

    def test_hex_floats_are_shown_in_decimal(self):
        line = 'dense<"0x{}"> : tensor<1x{}>'.format
        for type, digits, value in [
            ("f32", "0000C0BF", -1.5),
            ("f80", "00000000000000800040", 2),
            ("f128", "0000000000000000000000000080FF3F", 1.5),
        ]:
            zero = "0" * len(digits)
            mismatch = values.compare_lines(line(digits, type), line(zero, type))
            self.assertEqual(mismatch.elements, [values.Element(0, value, 0)])

    def test_words_are_found_at_any_alignment(self):
        for size in (2, 4, 8):
            sides = [
                b"abc" + b"".join(n.to_bytes(size, order) for n in (5, 258))
                for order in ("little", "big")
            ]
            mismatch = values.compare_bytes(*sides)
            self.assertEqual(mismatch.pattern, f"bytes reversed in groups of {size}")
            self.assertEqual([e.reference for e in mismatch.elements], [5, 258])
            self.assertEqual(mismatch.offset, 3)

    def test_an_alias_is_traced_to_the_operation_that_uses_it(self):
        lines = [
            "#a = #my.wrapper<dense<1> : tensor<i32>>",
            '"builtin.module"() ({',
            '  "my.op"() ({',
            '    "my.inner"() : () -> () loc(#loc)',
            "  }) {x = #a} : () -> () loc(#loc2)",
            "}) : () -> () loc(#loc)",
            '#loc = loc("a.mlir":1:1)',
            '#loc1 = loc("it\\22s.mlir":7:3)',
            "#loc2 = loc(fused[#loc1, #loc])",
        ]
        place = listing.Place("my.op", 'it"s.mlir:7:3')
        self.assertEqual(listing.locate(lines, 0), place)


class DiffCase(CommandTest):
    def diff(self, *arguments, **options):
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        return subprocess.run(
            [*COMMAND, "diff", *arguments],
            cwd=self.folder,
            capture_output=True,
            text=True,
            **options,
        )


class S390xTest(DiffCase):
    platform = "s390x"

    def diff(self, *arguments, **options):
        return super().diff(f"--platform={self.platform}", *arguments, **options)

    def explain(self, source, *arguments, stdin=False):
        (self.folder / "a b.mlir").write_text(source)
        given = [] if stdin else ["a b.mlir"]
        result = self.diff("--json", *arguments, *given, input=source)
        self.assertEqual(result.returncode, 1, result.stdout + result.stderr)
        report = json.loads(result.stdout)
        report["values"] = [[e["reference"], e["test"]] for e in report["elements"]]
        return report

    def check(self, report, **expected):
        self.assertEqual({key: report[key] for key in expected}, expected)

    def test_names_one_pass_of_a_pipeline_in_a_split_file_on_stdin(self):
        report = self.explain(
            "func.func private @g()\n// -----\n" + BLOB,
            *("--stock", "mlir-opt", "--split-input-file", "--pass-pipeline"),
            "builtin.module(cse,func.func(convert-arith-to-spirv),canonicalize)",
            stdin=True,
        )
        self.check(report, stage="pass", operation="spirv.Constant", values=SWAPPED)
        self.assertEqual(report["pass"], "convert-arith-to-spirv")
        self.assertEqual(report["location"], "<stdin>:4:8")
        self.assertEqual(report["pattern"], "bytes reversed in groups of 4")
        self.assertRegex(report["cause"], "^resource blob 'w'")
        self.check(report, kind="resource-blob", plugin_repairs=True)

    def test_passes_are_traced_whatever_the_tool_is_called(self):
        tool = self.folder / "compile"
        tool.write_text('#!/bin/sh\nexec mlir-opt "$@"\n')
        tool.chmod(0o755)
        report = self.explain(BLOB, "--stock", tool, "--convert-arith-to-spirv")
        self.assertEqual(report["pass"], "convert-arith-to-spirv")

    def test_a_crash_while_parsing(self):
        source = '%0 = arith.constant dense<"0x05000000"> : tensor<1000000xi32>'
        report = self.explain(source, "--stock", "mlir-opt", "--cse")
        self.check(
            report, stage="parsing", kind="hex-splat", operation="arith.constant"
        )
        self.assertLess(report["status"]["test"], 0)

    def test_printing(self):
        report = self.explain(
            "%0 = arith.constant dense<[5, -6]> : tensor<2xi48>",
            *("--stock", "mlir-opt", "--mlir-print-elementsattrs-with-hex-if-larger=1"),
        )
        self.check(
            report, stage="output", location="a b.mlir:1:6", values=[["-6", "0"]]
        )

    def test_bytecode_in_a_file_that_is_left_alone(self):
        (self.folder / "out").write_text("precious")
        report = self.explain(
            "%0 = arith.constant dense<[5, 6]> : tensor<2xi32>",
            *("--stock", "mlir-opt", "--emit-bytecode", "-o", "out"),
        )
        self.check(report, stage="output", kind="bytecode", values=SWAPPED)
        self.check(report, differing=["file 'out'"], operation="arith.constant")
        self.assertEqual((self.folder / "out").read_text(), "precious")

    def test_the_file_of_any_option_is_left_alone(self):
        (self.folder / "a.ll").touch()
        (remarks := self.folder / "remarks").write_text("precious")
        result = self.diff("opt", "-S", f"--pass-remarks-output={remarks}", "a.ll")
        self.assertEqual((result.returncode, remarks.read_text()), (0, "precious"))

    def test_translation(self):
        report = self.explain(
            "llvm.mlir.global constant @k(dense_resource<w> : tensor<2xi32>)"
            f" : !llvm.array<2 x i32>\n{RESOURCE}",
            *("--stock", "mlir-translate", "--mlir-to-llvmir"),
        )
        self.check(report, operation="llvm.mlir.global", values=SWAPPED)

    def test_a_spirv_binary(self):
        vce = "#spirv.vce<v1.0, [Shader], []>"
        report = self.explain(
            f"""gpu.module @m [#spirv.target_env<{vce}, #spirv.resource_limits<>>] {{
              spirv.module Logical GLSL450 requires {vce} {{}}
            }}""",
            *("--stock", "mlir-opt", "--gpu-module-to-binary"),
        )
        self.check(report, stage="pass", kind="spirv-binary", operation="gpu.binary")

    def test_the_plugin_makes_them_agree_and_thread_names_do_not_count(self):
        flags = ("--convert-arith-to-spirv", "--log-actions-to=log")
        result = self.diff("mlir-opt", *flags, input=BLOB)
        self.assertRegex(result.stdout, r"\Asame: s390x\S* and native\S* agree\n\Z")
        self.assertEqual(result.returncode, 0)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_trouble_takes_one_line(self):
        for arguments, cause in [
            (["mlir-opt", "missing.mlir"], "cannot open input file"),
            (["mlir-opt", "--no-such-flag"], "Unknown command line argument"),
            (["no-such-tool"], "has no tool"),
            (["--reference", "vax", "mlir-opt"], "unknown platform"),
            ([], "name a tool"),
        ]:
            result = self.diff(*arguments)
            self.assertEqual((result.returncode, result.stdout), (2, ""))
            self.assertRegex(result.stderr, rf"\Amlir-endian: error: .*{cause}.*\n\Z")


class ScriptedTest(DiffCase):
    def sides(self, reference, test):
        """Makes two platforms, each with a script called `tool`."""
        for name, script in (("left", reference), ("right", test)):
            tool = self.folder / name / "tool"
            tool.parent.mkdir()
            tool.write_text(f"#!/bin/sh\n{script}\n")
            tool.chmod(0o755)
            description = f"[platform]\ntriple = x86_64-linux\ntool_dirs = {name}\n"
            (self.folder / f"{name}.ini").write_text(description)
        return "--reference", "left.ini", "--platform", "right.ini", "tool"

    def test_output_that_varies_on_the_reference_is_unstable(self):
        result = self.diff(*self.sides("echo $$", "echo 1"))
        self.assertEqual(result.returncode, 2)
        self.assertRegex(result.stdout, "^unstable: stdout varied")

    def test_output_that_seldom_varies_is_unstable_too(self):
        os.mkfifo(self.folder / "numbers")
        with open(self.folder / "numbers", "r+b", buffering=0) as numbers:
            numbers.write(b"0\n" * 3 + b"1\n" * 30)
            result = self.diff(*self.sides("read n <numbers; echo $n", "echo 7"))
        self.assertRegex(result.stdout, "^unstable")

    def test_an_unstable_stream_does_not_hide_a_stable_one(self):
        result = self.diff(*self.sides("echo 1; echo $$ >&2", "echo 256; echo $$ >&2"))
        self.assertEqual(result.returncode, 1)
        self.assertIn("bytes reversed in groups of 2", result.stdout)
        self.assertRegex(result.stdout, "not compared: +stderr varied")
        self.assertNotIn("\x1b", result.stdout)

    def test_no_file_changes_however_the_tool_reaches_it(self):
        (self.folder / "sub").mkdir()
        for name in ("plain", "sub/deep", "linked", "absolute", "edited", "moved"):
            (self.folder / name).write_text("mine\n")
        (self.folder / "link").symlink_to("linked")
        (self.folder / "dangling").symlink_to("sub/absent")
        script = """echo {} | tee plain sub/deep sub/new link dangling >/dev/null
            echo more >>"$1/absolute"; sed -i s/mine/edited/ "$1/edited"
            mkdir -p "$1/a/b"; mv "$1/moved" "$1/a/b"; chmod 0 sub/deep; rm "$1/plain"
            cat "$1/absolute" "$1/edited" "$1/a/b/moved" linked; echo x >/dev/stdin"""
        tool = self.sides(script.format(1), script.format(2))

        def state():
            files = (each for each in self.folder.rglob("*") if each.exists())
            return {f: (f.stat().st_ctime_ns, f.stat().st_size) for f in files}

        before = state()
        with (self.folder / "plain").open() as stdin:
            result = self.diff("--json", *tool, self.folder, stdin=stdin)
        self.assertEqual(state(), before)
        report = json.loads(result.stdout)
        self.assertIn("file 'sub/new'", report["differing"])
        # The tool has read back what it wrote, up to the fifth line.
        self.assertEqual(report["lines"], {"reference": "1", "test": "2"})

    def test_tool_paths_do_not_count(self):
        script = 'echo "$0: bad" >&2; exit 3'
        result = self.diff(*self.sides(script, script))
        self.assertEqual(result.returncode, 0)
        self.assertIn("each exits with status 3", result.stdout)

    def test_does_not_wait_for_stdin_that_the_tool_does_not_read(self):
        read_end, write_end = os.pipe()
        with open(read_end), open(write_end, "w"):
            result = self.diff(*self.sides("true", "true"), stdin=read_end, timeout=60)
        self.assertEqual(result.returncode, 0)

    def test_colour_on_a_terminal(self):
        terminal, device = os.openpty()
        with open(terminal, "rb", buffering=0) as screen, open(device, "wb"):
            command = [*COMMAND, "diff", *self.sides("true", "true")]
            environment = {**os.environ, "NO_COLOR": ""}
            subprocess.run(
                command, cwd=self.folder, input=b"", stdout=device, env=environment
            )
            self.assertIn(b"\x1b[1;32msame", screen.read(100))

    def test_a_signal_leaves_no_process_or_file_behind(self):
        os.mkfifo(self.folder / "alive")
        (scratch := self.plain_folder / "tmp").mkdir()
        arguments = self.sides("true", "(echo; exec sleep 100) >alive & wait")
        endings = {signal.SIGINT: 130, signal.SIGTERM: 143, signal.SIGKILL: -9}
        for number, status in endings.items():
            process = subprocess.Popen(
                [*COMMAND, "diff", *arguments],
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                env={**os.environ, "TMPDIR": str(scratch)},
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
            with open(self.folder / "alive") as alive:
                alive.readline()
                self.assertTrue(list(scratch.iterdir()))
                start = time.monotonic()
                process.send_signal(number)
                # The pipe ends when the script's own child does.
                alive.read()
            self.assertLess(time.monotonic() - start, 90)
            self.assertEqual(process.wait(), status)
            if number == signal.SIGKILL:  # Another process has to clean up.
                self.wait_until(lambda: not list(scratch.iterdir()))
            self.assertEqual(list(scratch.iterdir()), [])
