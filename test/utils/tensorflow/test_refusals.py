"""A model whose numbers contradict a command is refused, and the advice works."""

import random
import re
import shutil
import struct
import subprocess

from mlir_endian.platform import platforms

from ..support import ROOT, CommandTest

MODELS = ROOT / "test/Formats/Inputs/models"
ODD_NAME = "it's a `model` #1"
FORMATS = {"DT_HALF": "e", "DT_FLOAT": "f", "DT_DOUBLE": "d", "DT_INT32": "i"}
FORMATS |= {"DT_INT16": "h", "DT_INT64": "q"}


def graph(order, dtype, layers):
    """A GraphDef with a Const for each list of numbers. `order` is `<` or `>`."""
    nodes = []
    for index, numbers in enumerate(layers):
        data = struct.pack(f"{order}{len(numbers)}{FORMATS[dtype]}", *numbers)
        content = "".join(f"\\{byte:03o}" for byte in data)
        shape = f"tensor_shape {{ dim {{ size: {len(numbers)} }} }}"
        nodes.append(
            f'node {{ name: "w{index}" op: "Const" attr {{ key: "value" value {{ '
            f'tensor {{ dtype: {dtype} {shape} tensor_content: "{content}" }} }} }} }}'
        )
    return "\n".join(nodes) + "\n"


class RefusalTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.tool = platforms.load("native").endian_file("bin/endian-translate")

    def translate(self, *arguments, **options):
        return self.endian(*arguments, command=[self.tool], **options)

    def refuse(self, *arguments, **options):
        """Checks that nothing is written, and returns the error."""
        before = sorted(self.folder.rglob("*"))
        result = self.endian(
            "run", "--platform", "native", *arguments, status=1, **options
        )
        self.assertEqual(result.stdout, "")
        self.assertEqual(sorted(self.folder.rglob("*")), before)
        return next(line for line in result.stderr.splitlines() if "error: " in line)

    def paste(self, error):
        """Runs the command that ends `error` in a shell, and returns its output."""
        command = re.split("(?:to little-endian|reads it): ", error)[1]
        return self.endian(command=["sh", "-c", command]).stdout

    def test_a_folder_that_is_little_endian_already(self):
        text = (MODELS / "already-little.pbtxt").read_text()
        file = self.write(f"{ODD_NAME}/saved_model.pbtxt", text)
        convert = "--big-to-little-endian", ODD_NAME, "-o", ODD_NAME
        error = self.refuse("endian-translate", *convert)
        self.assertIn("looks little-endian already", error)
        self.assertIn("dense<[2, 3]>", self.paste(error))
        self.assertEqual(file.read_text(), text)

        self.translate("--trust-byte-order", *convert)
        error = self.refuse("endian-translate", "--import-saved-model", ODD_NAME)
        self.assertIn("dense<[2, 3]>", self.paste(error))
        twice = "--little-to-big-endian", ODD_NAME, "-o=new one"
        self.paste(self.refuse("endian-translate", *twice))
        self.assertEqual((self.folder / "new one/saved_model.pbtxt").read_text(), text)

    def test_the_wrong_tensors(self):
        shutil.copy(MODELS / "s390x-write-graph.pbtxt", self.folder / "g")
        self.write("words", "--big-to-little-endian --tensors all --import-graphdef")
        output = self.paste(self.refuse("endian-translate", "@words", "g"))
        self.assertIn("dense<[1, 2, 3]>", output)
        self.assertIn("dense<[4, 5, 6]>", output)

    def test_the_plugin_names_a_new_file(self):
        shutil.copy(MODELS / "dead-weights.pbtxt", self.folder / ODD_NAME)
        old = self.write(f"little-{ODD_NAME}", "old")
        error = self.refuse("mlir-opt", "--endian-input-format=graphdef", ODD_NAME)
        self.assertIn("--endian-trust-byte-order", error)
        self.paste(error)
        self.assertEqual(old.read_text(), "old")
        output = self.translate("--import-graphdef", f"little-2-{ODD_NAME}").stdout
        # The first four bytes of the first layer, read as big-endian.
        self.assertIn("dense<[0.018941607", output)

    def count_refusals(self, graphs, *arguments):
        """How many of `graphs` are refused for their byte order."""
        result = subprocess.run(
            [self.tool, "--split-input-file", *arguments],
            input="// -----\n".join(graphs),
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(result.stderr.count("error:"), result.stderr.count(" looks "))
        return result.stderr.count("error:")

    def test_random_models(self):
        generator = random.Random(1)

        def weights(scale, count=128):
            return [generator.gauss(0, scale) for _ in range(count)]

        def integers(limit, count=32):
            return [generator.randrange(-limit, limit) for _ in range(count)]

        telling, silent = [], []
        for _ in range(20):
            dead_layers = [weights(1e-33) for _ in range(3)]
            telling += [
                ("DT_FLOAT", [*dead_layers, weights(0.1, 16)]),
                ("DT_FLOAT", [weights(0.1, 96) + weights(1e-33, 16)]),
                ("DT_DOUBLE", [weights(100, 8)]),
                ("DT_HALF", [weights(0.1)]),
                ("DT_INT16", [integers(100)]),
                ("DT_INT32", [integers(2**31), integers(30000, 8)]),
                ("DT_INT64", [integers(10**6, 8)]),
            ]
            silent += [
                ("DT_FLOAT", dead_layers),
                ("DT_FLOAT", [weights(1e-40)]),
                ("DT_FLOAT", [weights(1e-20, 1) for _ in range(40)]),
                ("DT_HALF", [weights(1e-5), weights(5000)]),
                ("DT_INT16", [integers(2**15)]),
                ("DT_INT32", [integers(2**31, 2)]),
                ("DT_INT64", [integers(2**63)]),
            ]
        convert = "--big-to-little-endian", "--tensors=all"
        for order, right, wrong in [
            ("<", ["--import-graphdef"], convert),
            (">", convert, ["--import-graphdef"]),
        ]:
            graphs = [graph(order, *model) for model in telling]
            self.assertEqual(self.count_refusals(graphs, *wrong), len(graphs))
            graphs += [graph(order, *model) for model in silent]
            self.assertEqual(self.count_refusals(graphs, *right), 0)
