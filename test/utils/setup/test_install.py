"""Installed prefixes and packages, used from a folder that has nothing of ours."""

import json
import os
import re
import shutil
import subprocess
import tarfile

from mlir_endian.commands.cli import make_parsers
from mlir_endian.project import cmake

from ..support import ROOT, WIDE, WIDE_TEST, CommandTest

COMPLETE = """. /usr/share/bash-completion/bash_completion; . "$0/$1"
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE=$*; COMP_POINT=${#COMP_LINE}
$(complete -p "$1" | sed 's/.*-F //; s/ .*//') "$1"; echo "${COMPREPLY[@]}"
"""


class PrefixTest(CommandTest):
    def setUp(self):
        super().setUp()
        # CMake's generators cannot cope with a double quote in a path.
        self.folder = self.plain_folder / "a user's folder"
        self.folder.mkdir()

    def call(self, *argv, **options):
        return self.endian(*argv, command=[], **options)

    def assert_serves_as_endian_prefix(self, prefix, platform, plugin):
        keys = f"inherit = {platform}\nendian_prefix = {prefix}"
        self.write("own.ini", f"[platform]\n{keys}")
        report = self.endian("doctor", "--platform=own.ini").stdout
        self.assertIn(str(prefix / plugin), report)
        self.assertTrue(report.endswith("Everything works.\n"), report)


class InstallTest(PrefixTest):
    def install(self, platform):
        first = self.plain_folder / platform
        self.call("cmake", "--install", ROOT / "build" / platform, "--prefix", first)
        return first.rename(self.folder / f"{platform} prefix")

    def test_the_package_runs_the_main_job(self):
        config = ROOT / "build/native/CPackConfig.cmake"
        self.call("cpack", "--config", config, "-B", self.plain_folder)
        (package,) = self.plain_folder.glob("mlir-endian-*.tar.gz")
        with tarfile.open(package) as archive:
            archive.extractall(self.folder)
        (prefix,) = self.folder.glob("mlir-endian-*")
        self.write("suite/wide.mlir", WIDE_TEST)
        shutil.copy(ROOT / "examples/suite/graph.pbtxt", self.folder / "suite")

        command = prefix / "bin/mlir-endian"
        self.assertIn("Passed: 2", self.call(command, "lit", "suite").stdout)
        s390x = ("--platform", self.install("s390x"))
        result = self.call(command, "lit", *s390x, "--compare", "suite")
        self.assertIn("Passed: 2", result.stdout)
        result = self.call(command, "run", *s390x, "--stock", "mlir-opt", input=WIDE)
        self.assertIn("[1, 0]", result.stdout)

    def test_the_documented_paths_are_the_real_ones(self):
        prefix = self.install("s390x")
        self.assertEqual([f for f in prefix.glob("lib/**/*") if f.is_symlink()], [])
        self.assert_serves_as_endian_prefix(prefix, "s390x", "lib/EndianPlugin.so")

    def test_a_project_cross_builds_against_a_prefix(self):
        prefix = self.install("s390x")
        # LLVM's tablegen() does not quote an apostrophe.
        self.folder = self.plain_folder / "my project"
        shutil.copytree(ROOT / "examples/foo-opt", self.folder / "foo")
        command = prefix / "bin/mlir-endian"
        self.call(command, "cmake", "--platform=s390x", "foo", "-Bbuild", "-GNinja")
        jobs = f"-j{os.cpu_count()}"
        result = self.call("cmake", "--build", "build", jobs, "--target", "check-foo")
        self.assertIn("Passed: 3", result.stdout)
        stock = ("--platform=s390x", "--stock", "build/test")
        self.assertIn("Failed: 3", self.call(command, "lit", *stock, status=1).stdout)


class GuideTest(PrefixTest):
    """Runs the commands of docs/guides/package.md, and looks at what they made."""

    build = ROOT / "build/package"
    usr = build / "stage/usr"

    @classmethod
    def setUpClass(cls):
        shutil.rmtree(cls.build, ignore_errors=True)
        cls.addClassCleanup(shutil.rmtree, cls.build)
        cls.build.mkdir()
        # With the compiler's settings of set-up, ccache has every object.
        stamp = json.loads((ROOT / "build/native" / cmake.STAMP).read_text())
        settings = cmake.definitions(stamp["settings"])
        mlir = settings.pop("MLIR_DIR")
        entries = (f"{name}:STRING={value}\n" for name, value in settings.items())
        (cls.build / "CMakeCache.txt").write_text("".join(entries))
        guide = (ROOT / "docs/guides/package.md").read_text()
        result = subprocess.run(
            ["sh", "-ec", "".join(re.findall(r"(?ms)^```sh\n(.*?)^```", guide))],
            cwd=ROOT,
            env={**os.environ, "MLIR_DIR": mlir},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        cls.output = result.stdout
        if result.returncode:
            raise AssertionError(cls.output)

    def test_the_suite_passes(self):
        self.assertIn("Passed: 6", self.output)

    def test_the_libraries_are_private_and_no_link_dangles(self):
        (plugin,) = self.usr.rglob("EndianPlugin.so")
        self.assertTrue(plugin.match("usr/lib/*-linux-gnu/mlir-endian/lib/*"), plugin)
        self.assertEqual([f for f in self.usr.rglob("*") if not f.exists()], [])
        self.assert_serves_as_endian_prefix(self.usr, "native", plugin)

    def test_cmake_finds_the_package(self):
        self.write("suite/wide.mlir", WIDE_TEST)
        self.write(
            "CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.21)\nproject(p C)\n"
            "find_package(MLIREndian REQUIRED CONFIG)\n"
            'mlir_endian_add_lit_suite(check "${PROJECT_SOURCE_DIR}/suite")\n',
        )
        self.call("cmake", "-GNinja", "-Bbuild", f"-DCMAKE_PREFIX_PATH={self.usr}")
        self.assertIn("Passed: 1", self.call("ninja", "-Cbuild", "check").stdout)

    def test_it_is_offline_by_default(self):
        env = {"MLIR_ENDIAN_CACHE": str(self.folder), "MLIR_ENDIAN_OFFLINE": ""}
        run = (self.usr / "bin/mlir-endian", "run", "--platform=s390x", "mlir-opt")
        result = self.call(*run, env=env, status=2)
        self.assertIn("MLIR_ENDIAN_OFFLINE forbids downloading", result.stderr)

    def test_each_command_has_a_page_with_examples(self):
        for command in ["endian-translate", *(p.prog for p in make_parsers())]:
            page = self.usr / f"share/man/man1/{command.replace(' ', '-')}.1"
            text = page.read_text().replace("\\-", "-")
            self.assertRegex(text, rf"(?s)\.SH EXAMPLES.*{command} ")

    def test_bash_completes(self):
        bash = ("bash", "-c", COMPLETE, self.usr / "share/bash-completion/completions")
        env = {"PATH": f"{self.usr / 'bin'}{os.pathsep}{os.environ['PATH']}"}
        for line, wanted in (
            ("mlir-endian doc", "doctor"),
            ("mlir-endian lit --comp", "--compare"),
            ("mlir-endian run --platform spa", "sparc64"),
            ("endian-translate --big", "--big-to-little-endian"),
        ):
            result = self.call(*bash, *line.split(), env=env)
            self.assertEqual({*result.stdout.split()}, {wanted})

    def test_the_deb_is_for_an_installed_mlir(self):
        (package,) = self.build.glob("*.deb")
        depends = self.call("dpkg-deb", "--field", package, "Depends").stdout
        self.assertRegex(depends, r"mlir-19-tools.*libprotobuf\d")
        used = self.call("dpkg-deb", "--field", package, "Built-Using").stdout
        glibc = self.call("dpkg-query", "-Wf${source:Version}", "libc6-dev").stdout
        self.assertEqual(used, f"glibc (= {glibc})\n")
        self.call("dpkg-deb", "--extract", package, ".")
        description = (self.folder / "usr/share/mlir-endian/platform.ini").read_text()
        self.assertIn("\ntool_dirs = /usr/lib/llvm-19/bin\n", description)
        self.assertNotIn("mlir-19-", description)
