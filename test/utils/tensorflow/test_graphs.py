"""The route to TensorFlow's own tools, and what `audit` asks the reader."""

import json
import os
import shlex
import subprocess
import sys
import threading
from pathlib import Path

from mlir_endian.audit import tensorflow
from mlir_endian.audit.findings import DamagedError
from mlir_endian.platform import platforms

from ..support import COMMAND, ROOT, CommandTest

MODELS = ROOT / "test/Formats/Inputs/models"
ORACLE = ROOT / "test/Formats/Inputs/oracle"


def constant(content, dtype="DT_INT16", op="Const"):
    tensor = f'tensor {{ dtype: {dtype} tensor_content: "{content}" }}'
    return f'node {{ name: "a" op: "{op}" attr {{ value {{ {tensor} }} }} }}\n'


class RouteTest(CommandTest):
    """The tool reads as an old TensorFlow does, so 1 is 256 without the route."""

    def setUp(self):
        super().setUp()
        self.tool = platforms.load("s390x").endian_file("test/bin/tf-mlir-translate")

    def run_tool(self, *arguments, platform="s390x", tool=None, **options):
        command = ("run", "--platform", platform, tool or self.tool)
        if "input" not in options:
            options["stdin"] = subprocess.DEVNULL
        return self.endian(*command, *arguments, **options)

    def test_diagnostics_keep_the_path_the_line_and_the_status(self):
        lines = constant('\\1"\n"\\0') + constant("\\2\\0", op="Missing")
        self.write("a b/graph", lines.replace("\n", "\r\n"))
        result = self.run_tool("a b/graph", status=3)
        self.assertEqual(result.stdout, "a b/graph:1: 1\na b/graph:3: 2\n")
        self.assertEqual(result.stderr, "a b/graph:3: error: no such op\n")

    def test_a_platform_file_names_another_tool(self):
        graph = self.write("g.pbtxt", constant("\\1\\0"))
        (tool := self.folder / "importer").symlink_to(self.tool)
        ini = self.write("p.ini", "[platform]\ninherit = s390x\ngraph_tools = importer")
        self.assertEqual(self.run_tool(graph, tool=tool).stdout, f"{graph}:1: 256\n")
        routed = self.run_tool(graph, tool=tool, platform=ini)
        self.assertEqual(routed.stdout, f"{graph}:1: 1\n")

    def test_what_stays_raw_is_an_error(self):
        nan = constant("\\1\\0\\300\\177", "DT_FLOAT")
        chunks = ["versions {}\n" + text for text in (constant("\\1\\0"), nan)]
        text = "# // -----\n".join(chunks)
        result = self.run_tool("-split-input-file", input=text, status=2)
        self.assertIn("<stdin>:2: 1\n", result.stdout)
        self.assertRegex(result.stderr, r"\A<stdin>:5:\d+: warning: .*payload of a NaN")
        self.assertRegex(result.stderr, "error: .* '<stdin>' in the wrong byte order")

        tool = self.script("true")
        self.write("bad.pbtxt", constant("\\1\\0\\0"))
        for file, cause in [
            ("bad.pbtxt", "has 3 bytes"),
            (MODELS / "dead-weights.pbtxt", "looks big-endian"),
            (MODELS / "data-and-offset.tflite", "no typed values"),
        ]:
            stderr = self.run_tool(file, tool=tool, status=2).stderr
            self.assertRegex(stderr, f"warning: .* stay .* {cause}")

    def test_the_tools_own_error_about_a_bad_graph_stands(self):
        self.write("bad.pbtxt", constant("\\1\\0\\0", op="Missing"))
        self.assertNotIn("wrong byte", self.run_tool("bad.pbtxt", status=3).stderr)

    def test_content_without_a_byte_order_stays_in_silence(self):
        graph = MODELS / "rewrite-int4.pbtxt"
        result = self.run_tool(graph, tool=self.script('cat "$1"'))
        self.assertEqual((result.stdout, result.stderr), (graph.read_text(), ""))

    def test_a_binary_graph_gets_typed_values(self):
        self.run_tool(ORACLE / "const/int32.pb", tool=self.script('cat "$1" > got.pb'))
        raw = self.run_tool("--list-raw-tensors", "got.pb", tool="endian-translate")
        self.assertEqual(raw.stdout, "")

    def test_tfg_translate(self):
        (tool := self.folder / "tfg-translate").symlink_to(self.tool)
        self.write("g.pbtxt", constant("\\1\\0"))
        result = self.run_tool("-graphdef-to-mlir", "g.pbtxt", tool=tool)
        self.assertEqual(result.stdout, "g.pbtxt:1: 1\n")

    def test_other_files_are_left_alone(self):
        self.write("a.mlir", '// CHECK: tensor_content: "ab"\n')
        self.write("out.pbtxt", constant("\\1\\0"))
        self.assertEqual(self.run_tool("a.mlir", "-o", "out.pbtxt").stderr, "")
        self.assertRegex((self.folder / "out.pbtxt").read_text(), r"\Aa.mlir:1:")

    def test_a_tool_whose_mlir_is_not_repaired_fails_on_other_input(self):
        stock = platforms.load("s390x").tool_dirs[0] / "mlir-translate"
        link = self.folder / "tf-mlir-translate"
        link.symlink_to(stock)
        result = self.run_tool(
            "--mlir-to-llvmir", input="module {}", tool=link, status=2
        )
        self.assertRegex(result.stderr, "error: .* its own MLIR is not repaired")

    def test_a_crash_is_seen_although_stdin_stays_open(self):
        script = self.write("tf_tfl_translate", "#!/bin/sh\nkill -ABRT $$\n")
        script.chmod(0o755)
        ini = self.write("p.ini", "[platform]\ninherit = native\nbyte_order = big")
        command = [*COMMAND, "run", "--platform", ini, script]
        with subprocess.Popen(command, stdin=subprocess.PIPE, cwd=self.folder) as tool:
            self.assertEqual(tool.wait(timeout=120), -6)

    def test_a_pipe_is_prepared(self):
        reading, writing = os.pipe()
        self.addCleanup(os.close, reading)
        with open(writing, "w") as stream:
            stream.write(constant("\\1\\0"))
        result = self.run_tool(path := f"/dev/fd/{reading}", pass_fds=[reading])
        self.assertEqual(result.stdout, f"{path}:1: 1\n")

        os.mkfifo(fifo := self.folder / "fifo")
        threading.Thread(
            target=fifo.write_text, args=[constant("\\2\\0")], daemon=True
        ).start()
        self.assertEqual(self.run_tool("fifo").stdout, "fifo:1: 2\n")
        stderr = self.run_tool("--more=fifo", status=2).stderr
        self.assertRegex(stderr, r"\Afifo: warning: .* may be an output")

    def test_response_files_are_followed(self):
        self.write("a b/g", constant("\\1\\0"))
        self.write("inner", "'a b'/g\n")
        self.write("outer", "@inner -o a\\ b/out")
        self.assertEqual(self.run_tool("@outer", tool=self.script()).stderr, "")
        self.assertEqual((self.folder / "a b/out").read_text(), "a b/g:1: 1\n")

    def script(self, text=None):
        """A tool in shell, in which `read_graph` starts the one for s390x."""
        start = shlex.join([*platforms.load("s390x").emulator, str(self.tool)])
        text = text or f'xargs {start} < "${{1#@}}"'
        script = self.write(
            "bin/tf_tfl_translate",
            f'#!/bin/sh\nread_graph() {{ {start} "$@"; }}\n{text}\n',
        )
        script.chmod(0o755)
        return script

    def test_a_folder_is_prepared_and_what_is_written_to_it_stays(self):
        self.write("m/1/saved_model.pbtxt", constant("\\1\\0"))
        self.write("m/1/variables/index", "index\n")
        tool = self.script(
            'read_graph "$1/1/saved_model.pbtxt" && cat "$1/1/variables/index" && '
            'mkdir "$1/log" && echo "$1" > "$1/log/name"'
        )
        result = self.run_tool("m", tool=tool)
        self.assertEqual(result.stdout, "m/1/saved_model.pbtxt:1: 1\nindex\n")
        self.assertEqual((self.folder / "m/log/name").read_text(), "m\n")
        graph = (self.folder / "m/1/saved_model.pbtxt").read_text()
        self.assertEqual(graph, constant("\\1\\0"))

    def test_an_old_output_is_replaced_whatever_names_it(self):
        self.write("in", constant("\\1\\0"))
        tool = self.script('for out; do :; done; read_graph "$1" > "${out#*=}"')
        for words in ["--output=out"], ["--output", "out"], ["--to=out"], ["out"]:
            with self.subTest(words):
                out = self.write("out", constant("\\2\\0"))
                self.assertEqual(self.run_tool("in", *words, tool=tool).stderr, "")
                self.assertEqual(out.read_text(), "in:1: 1\n")
        self.write("out", constant("\\2\\0\\0"))
        self.run_tool("in", "--to=out", tool=tool)

    def test_a_file_beside_the_input_is_kept_and_a_removed_output_is_gone(self):
        self.write("in", constant("\\1\\0"))
        out = self.write("out", constant("\\2\\0"))
        tool = self.script('read_graph "$1" > "$1.txt"; rm "$2"; exit 1')
        self.run_tool("in", "out", tool=tool, status=1)
        self.assertEqual((self.folder / "in.txt").read_text(), "in:1: 1\n")
        self.assertFalse(out.exists())

    def test_an_old_output_does_not_hide_a_graph_on_stdin(self):
        tool = self.script('read_graph > "${1#*=}"')
        out = self.write("out", constant("\\2\\0"))
        self.run_tool("--to=out", tool=tool, input=constant("\\1\\0"))
        self.assertEqual(out.read_text(), "<stdin>:1: 1\n")
        self.write("out", constant("\\2\\0"))
        result = self.run_tool("out", tool=tool, input=constant("\\1\\0"), status=2)
        self.assertRegex(result.stderr, "error: .* any graph on stdin kept")

    def test_the_graphs_of_options_are_found(self):
        self.write("a", constant("\\1\\0"))
        tool = self.script('read_graph "${1#*,}"')
        binary = self.write("b", (ORACLE / "const/int32.pb").read_bytes()).name
        result = self.run_tool(f"--graphs={binary},a", tool=tool)
        self.assertEqual(result.stdout, "a:1: 1\n")
        self.assertEqual(result.stderr, "")

    def test_under_bazel(self):
        run = "# RUN: tf-mlir-translate %s | FileCheck %s\n# CHECK: pbtxt:3: 1{{$}}\n"
        self.write("main/tests/a.pbtxt", run + constant("\\1\\0"))
        (self.folder / "main/tools").mkdir()
        (self.folder / "main/tools/tf-mlir-translate").symlink_to(self.tool)
        for stock, status in (False, 0), (True, 1):
            request = {
                "platform": "s390x",
                "tests": ["tests/a.pbtxt"],
                "tools": ["tools/tf-mlir-translate"],
                "stock": stock,
                **dict.fromkeys(("config", "compare")),
            }
            self.write("main/request.json", json.dumps(request))
            self.endian(
                command=[sys.executable, ROOT / "utils/bazel/lit_runner.py"],
                status=status,
                env={
                    "TEST_SRCDIR": str(self.folder),
                    "TEST_WORKSPACE": "main",
                    "TEST_TARGET": "//tests:a",
                    "TEST_TMPDIR": str(self.plain_folder / f"tmp{status}"),
                    "MLIR_ENDIAN_REQUEST": "request.json",
                },
            )


class AuditRouteTest(CommandTest):
    def repairs(self, *arguments):
        """How each raw tensor is repaired, and whether it counts as repaired."""
        found = json.loads(self.endian("audit", "--json", *arguments).stdout)
        return [
            (Path(each["file"]).name, each["repair"], each["repaired"])
            for each in found["findings"]
            if each["kind"] == "tensor-content"
        ]

    def test_what_the_harness_repairs(self):
        graph = constant("\\1\\0") + constant("\\1\\0\\300\\177", "DT_FLOAT")
        run = "# RUN: tf_tfl_translate %s -o - | flatbuffer_to_string | FileCheck %s\n"
        self.assertEqual(
            self.repairs(self.write("a.pbtxt", run + graph)),
            [("a.pbtxt", "harness", True), ("a.pbtxt", "none", False)],
        )

    def test_other_tools(self):
        self.write("a.pbtxt", "# RUN: importer %s\n" + constant("ab"))
        self.assertEqual(self.repairs("a.pbtxt"), [("a.pbtxt", "plugin", False)])
        ini = self.write("p.ini", "[platform]\ninherit = s390x\ngraph_tools = importer")
        routed = self.repairs("--platform", ini, "a.pbtxt")
        self.assertEqual(routed, [("a.pbtxt", "harness", True)])
        self.write("b.pbtxt", "# RUN: tf-mlir-translate %s | foo %s\n" + constant("ab"))
        self.assertEqual(self.repairs("b.pbtxt"), [("b.pbtxt", "plugin", False)])

    def test_the_files_that_a_test_names(self):
        self.write("t/a.test", "RUN: tf-mlir-translate %S/m\n")
        self.write("t/b.test", "RUN: tf-mlir-translate %S/g.pb\n")
        self.write("t/m/saved_model.pbtxt", constant("ab"))
        self.write("t/g.pb", (ORACLE / "const/int32.pb").read_bytes())
        self.assertEqual(
            set(self.repairs("t")),
            {
                ("saved_model.pbtxt", "harness", True),
                ("g.pb", "harness", True),
            },
        )


class AuditReaderTest(CommandTest):
    def test_no_other_format_is_called_a_bad_graph(self):
        run = "// RUN: onnx-mlir %s\n"
        self.write("t/a.onnxtext", run + '<ir_version: 8, opset_import: ["" : 18]>\n')
        self.write("t/b.json", run + '{"irVersion": "8", "graph": {}}\n')
        self.write("t/c.pbtxt", 'node { input: "x" output: "y" op_type: "Relu" }')
        self.write("t/d.onnx", (MODELS / "onnx-model.onnx").read_bytes()[:40])
        self.write("t/e.pb", b"\x08\x02\x10\x01")
        stdout = self.endian("audit", "t").stdout
        for name in "a.onnxtext", "b.json", "c.pbtxt", "d.onnx":
            self.assertRegex(stdout, f"{name}.*this is an ONNX")
        self.assertRegex(stdout, "e.pb.*unknown format")
        self.assertNotIn("not a TensorFlow", stdout)

    def test_wide_content_is_found_where_it_is(self):
        text = constant("a", "DT_INT8") + "# tensor_content\n" + constant("ab")
        (finding,) = tensorflow.scan_text(text)
        self.assertEqual(finding.offset, text.rindex("tensor_content"))
        self.assertIn("DT_INT16", finding.message)
        self.assertTrue(tensorflow.scan_proto((ORACLE / "const/half.pb").read_bytes()))
        self.assertFalse(tensorflow.scan_proto((ORACLE / "const/int8.pb").read_bytes()))

    def test_tflite(self):
        data = (MODELS / "data-and-offset.tflite").read_bytes()
        (finding,) = tensorflow.scan_tflite(data)
        self.assertEqual(data[finding.offset :][:8], b"\1\0\0\0\2\0\0\0")
        int2 = (MODELS / "valid-int2.tflite").read_bytes()
        self.assertEqual(tensorflow.scan_tflite(int2), [])
        with self.assertRaisesRegex(DamagedError, "cut short"):
            tensorflow.scan_tflite(data[:40])

    def test_foreign_files_are_named(self):
        for name, format in [
            ("onnx-tensor.pb", "ONNX tensor"),
            ("onnx-model.onnx", "ONNX model"),
            ("numpy-array.npy", "NumPy"),
        ]:
            with self.assertRaisesRegex(tensorflow.NotUnderstood, format):
                tensorflow.scan_proto((MODELS / name).read_bytes())
            stderr = self.endian("audit", MODELS / name, status=2).stderr
            self.assertRegex(stderr, f"{name}: error: .*{format}")
        with self.assertRaisesRegex(tensorflow.NotUnderstood, "ONNX model"):
            tensorflow.scan_text((MODELS / "onnx-model.pbtxt").read_text())
        with self.assertRaisesRegex(tensorflow.NotUnderstood, "checkpoint"):
            tensorflow.scan_proto(self.write("v.data-00000-of-00001", "\0\0\0\1"))

    def test_content_in_an_unknown_field_is_not_called_safe(self):
        with self.assertRaisesRegex(tensorflow.NotUnderstood, "unknown field 'later'"):
            tensorflow.scan_text('node { later { dtype: 5 tensor_content: "ab" } }')

    def test_without_a_build(self):
        self.write("native.ini", "[platform]\ntriple = x86_64-linux-gnu\n")
        self.write("a.pbtxt", constant("ab"))
        env = {"MLIR_ENDIAN_PLATFORM_PATH": str(self.folder)}
        result = self.endian("audit", "a.pbtxt", env=env)
        self.assertIn("not understood without a build", result.stdout)
