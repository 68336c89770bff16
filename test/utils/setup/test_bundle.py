"""A bundle, made and used as the guide to pull requests says, and in a bare system."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from mlir_endian.setup import apt, trees

from ..support import ROOT, WIDE, WIDE_TEST, CommandTest, workflow_step

NOBODY = 65534

#: Stock MLIR reads the hex literal in the host's order, and no CHECK line notices.
DIVERGING_TEST = f"// RUN: %stock-mlir-opt %s\n{WIDE}"


def unpack_bare_system(root):
    """Python and a shell from another release. The first has Python 3.9."""
    own = Path("/etc/os-release").read_text()
    failures = []
    for suite in (
        name for name in ("bullseye", "trixie", "unstable") if name not in own
    ):
        try:
            with apt.archive(suite, apt.architecture()) as archive:
                needed = ["base-files", "coreutils", "dash", "python3"]
                for package in archive.download(archive.resolve(needed)):
                    subprocess.run(["dpkg-deb", "-x", package, root], check=True)
            return
        except apt.Unavailable as error:
            failures.append(str(error))
    raise AssertionError(failures)


class BundleTest(CommandTest):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.work = Path(scratch.name)
        cls.work.chmod(0o755)
        (cls.work / "mlir-endian").symlink_to(ROOT)
        (cls.work / "it's here").mkdir()
        cls.top = cls.work / "it's here" / "endian"
        cls.variables = {
            "PLATFORM": "s390x",
            "BUNDLE": "bundle.tar",
            "RUNNER_TEMP": str(cls.top.parent),
        }
        for step in ("Build the bundle", "Unpack the bundle"):
            subprocess.run(
                workflow_step(step),
                cwd=cls.work,
                env={**os.environ, **cls.variables},
                capture_output=True,
                check=True,
            )

    def test_the_workflow_shards_and_reports(self):
        for number in range(7):
            self.write(f"tests/{number}.mlir", WIDE_TEST)
        self.write("tests/diverges.mlir", DIVERGING_TEST)
        cases, statuses = [], []
        for shard in "1234":
            step = subprocess.run(
                workflow_step("Compare s390x with x86-64"),
                cwd=self.folder,
                env={**os.environ, **self.variables, "TESTS": "tests", "SHARD": shard},
                capture_output=True,
                check=False,
            )
            statuses.append(step.returncode)
            report = ElementTree.parse(self.folder / f"junit-{shard}.xml")
            cases += report.iter("testcase")
        self.assertEqual(sorted(statuses), [0, 0, 0, 1])
        self.assertCountEqual(
            [case.get("name") for case in cases], os.listdir(self.folder / "tests")
        )
        (failure,) = (f for case in cases for f in case.iter("failure"))
        self.assertIn("dense<[1, 0]>", failure.text)

    def test_a_user_without_rights_on_another_release(self):
        root = self.work / "root"
        unpack_bare_system(root)
        (root / "mnt").mkdir(exist_ok=True)
        sandbox = ["bwrap", "--unshare-all", "--ro-bind", root, "/", "--clearenv"]
        sandbox += ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
        sandbox += ["--tmpfs", "/mnt", "--ro-bind", self.top, "/mnt/a bundle"]
        sandbox += ["--chdir", "/mnt/a bundle", "--setenv", "PATH", "/usr/bin:/bin"]
        user = {"user": NOBODY, "group": NOBODY} if os.geteuid() == 0 else {}

        def inside(*arguments, **options):
            command = [*sandbox, "bin/mlir-endian"]
            result = self.endian(
                *arguments, command=command, cwd="/", **user, **options
            )
            self.assertNotRegex(result.stderr, "error|warning|cold")
            return result.stdout

        report = inside("doctor")
        self.assertRegex(report, "ok +warm worker")
        self.assertTrue(report.endswith("Everything works.\n"), report)
        compare = ("--platform=s390x", "--compare", "examples/suite", "--timeout=600")
        self.assertIn("Passed: 6", inside("lit", *compare))
        self.assertIn("same", inside("diff", "mlir-opt", input=WIDE).lower())
        self.assertIn(
            "[1, 0]", inside("diff", "--stock", "mlir-opt", input=WIDE, status=1)
        )
        self.assertIn("bytecode.mlir", inside("audit", "--list", "examples/suite"))

    def test_it_has_one_folder_and_the_licences(self):
        listing = self.endian("-tf", self.work / "bundle.tar", command=["tar"]).stdout
        tops = {line.split("/")[0] for line in listing.splitlines()}
        self.assertEqual(tops, {"mlir-endian-s390x"})
        for package in ("qemu-user", "libc6", "llvm-19-tools", "mlir-19-tools"):
            licences = list(self.top.glob(f"licenses/*/{package}.txt"))
            self.assertTrue(licences, package)
            self.assertIn("Copyright", licences[0].read_text())
        manifests = self.top.glob(f"licenses/*/{trees.MANIFEST.name}")
        self.assertIn("qemu-user ", "".join(map(Path.read_text, manifests)))

    def test_it_sets_nothing_up(self):
        command = [self.top / "bin/mlir-endian"]
        for arguments, message in (
            (["setup"], "a bundle sets nothing up"),
            (["run", "--platform=s390x-22", "mlir-opt"], "use native, s390x"),
            (["bundle", "-o", "again.tar"], "a bundle already"),
        ):
            result = self.endian(*arguments, command=command, status=2)
            self.assertRegex(result.stderr, rf"\Amlir-endian: error: .*{message}.*\n\Z")


class BadBundleTest(CommandTest):
    def test_each_is_refused_and_leaves_no_file(self):
        self.write("own.ini", "[platform]\ninherit = s390x\nlibrary_dir = .")
        qemu = shutil.which("env")
        self.write("qemu.ini", f"[platform]\ninherit = s390x\nemulator = {qemu}")
        for message, *arguments in (
            ("must end in", "-o", "a.zip"),
            ("cannot write", "-o", "absent/a.tar"),
            ("must not need an emulator", "--reference=s390x", "-o", "a.tar"),
            ("with its licences", "--platform=own.ini", "-o", "a.tar"),
            ("cannot bundle the emulator", "--platform=qemu.ini", "-o", "a.tar"),
        ):
            self.assert_one_line(message, "bundle", *arguments)
        self.assertCountEqual(os.listdir(self.folder), ["own.ini", "qemu.ini"])
