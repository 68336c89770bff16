"""endian-translate converts a SavedModel's folder whole, or changes nothing."""

import os
import resource
import signal
import stat
import subprocess

from ..support import COMMAND, CommandTest

CONVERT = ["run", "--platform", "s390x", "endian-translate", "--big-to-little-endian"]
MODEL = """meta_graphs { graph_def { node { name: "c" op: "Const" attr { key: "value"
  value { tensor { dtype: DT_INT16 tensor_content: "ab" } } } } } }
"""


class ModelFolderTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.graph = self.write("m/saved_model.pbtxt", MODEL)
        self.index = self.write("m/variables/variables.index", "index")

    def files(self):
        paths = self.folder.rglob("*")
        return {path: path.is_file() and path.read_bytes() for path in paths}

    def mode(self, name):
        return stat.S_IMODE((self.folder / name).stat().st_mode)

    def refuse(self, message, *arguments, **options):
        before = self.files()
        result = self.endian(*CONVERT, *arguments, status=1, **options)
        self.assertRegex(result.stderr, rf"\Aendian-translate: error: {message}.*\n\Z")
        self.assertEqual(self.files(), before)

    def test_a_failure_on_the_second_graph_leaves_the_first(self):
        def limit_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 16, 1 << 16))

        self.write("m/saved_model.pb", MODEL)
        self.graph.write_text(MODEL + "# A comment.\n" * 10000)
        for output in "m", "out":
            self.refuse(
                f"cannot write '{output}/saved_model.pbtxt': File too large",
                *("m", "-o", output),
                preexec_fn=limit_size,
            )
        self.refuse(".* only one of the model's two graphs", "m", "-o", self.graph)

    def test_what_cannot_be_copied(self):
        (link := self.folder / "m/variables/up").symlink_to("..")
        self.refuse("cannot copy 'm/variables/up': it is a link", "m", "-o", "out")
        link.unlink()
        os.mkfifo(self.folder / "m/pipe")
        self.refuse("cannot copy 'm/pipe': it is neither", "m", "-o", "out")

    def test_a_copy_is_as_private_as_the_model(self):
        self.index.chmod(0o600)
        self.index.parent.chmod(0o750)
        self.graph.chmod(0o640)
        self.graph.parent.chmod(0o700)
        (self.folder / "empty").mkdir(0o755)
        for output in "new", "empty":
            self.endian(*CONVERT, "m", "-o", output, umask=0o022)
            names = ".", "saved_model.pbtxt", "variables", "variables/variables.index"
            modes = [self.mode(f"{output}/{name}") for name in names]
            self.assertEqual(modes, [0o700, 0o640, 0o750, 0o600])

    def start_blocked(self, **options):
        """The tool has begun its output, and waits for its graph."""
        command = [*COMMAND, *CONVERT, "m", "-o", "out"]
        tool = subprocess.Popen(command, cwd=self.folder, **options)
        self.addCleanup(tool.kill)
        self.wait_until(lambda: any(self.folder.glob("out.*/saved_model.pbtxt")))
        return tool

    def test_a_signal_leaves_nothing_behind(self):
        self.graph.unlink()
        os.mkfifo(self.graph)
        before = self.files()
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            tool = self.start_blocked(
                preexec_fn=lambda n=number: signal.signal(n, signal.SIG_DFL)
            )
            tool.send_signal(number)
            self.assertEqual(tool.wait(timeout=120), -number)
            self.assertEqual(self.files(), before)

    def test_an_ignored_signal_stays_ignored(self):
        self.graph.unlink()
        os.mkfifo(self.graph)
        tool = self.start_blocked(
            preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN)
        )
        with open(self.graph, "w") as graph:
            tool.send_signal(signal.SIGHUP)
            graph.write(MODEL)
        self.assertEqual(tool.wait(timeout=120), 0)
        self.assertIn('"ba"', (self.folder / "out/saved_model.pbtxt").read_text())
