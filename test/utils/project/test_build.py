"""`mlir-endian build`, on a project that knows nothing of us."""

import json
import shlex
import shutil
import tempfile
from pathlib import Path

from mlir_endian.platform import platforms

from ..support import ROOT, WIDE, SuiteTest

TOOLS = (
    *("static-opt", "shared-opt", "own-translate"),
    *("own-main", "hidden-main", "c-api-main"),
)


class BuildTest(SuiteTest):
    """The tests share one build, in folders whose paths have spaces."""

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="a project ")
        cls.addClassCleanup(folder.cleanup)
        cls.top = Path(folder.name)
        shutil.copytree(ROOT / "test/utils/Inputs/unaware", cls.top / "source")
        (cls.top / "own.cmake").write_text('file(TOUCH "${CMAKE_BINARY_DIR}/included")')
        (cls.top / "launcher").write_text('#!/bin/sh\ntouch launched\nexec "$@"\n')
        (cls.top / "launcher").chmod(0o755)

    def setUp(self):
        super().setUp()
        self.folder = self.top
        self.built = self.build()

    def build(self, **options):
        return self.endian(
            *("build", "-B", "out", "source", "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache"),
            "-DCMAKE_BUILD_TYPE=None",
            f"-DCMAKE_PROJECT_INCLUDE={self.top}/own.cmake",
            *("-D", f"CMAKE_CXX_LINKER_LAUNCHER={self.top}/launcher"),
            **options,
        )

    def test_the_command_that_it_prints_gives_the_verdicts(self):
        _, _, *words = shlex.split(self.built.stdout.splitlines()[-1])
        self.assertEqual(words, ["--compare", "out/s390x"])
        verdicts = self.verdicts(*words, "--list-repaired")
        self.assertEqual(
            verdicts, {f"{name}.mlir": "PASS" for name in (*TOOLS, "plugin")}
        )
        self.assertEqual(self.report["endian"]["compared"], 7)
        tests = (
            test for test in self.report["tests"] if test["endian"]["needs_repairs"]
        )
        names = sorted(test["name"] for test in tests)
        self.assertEqual(names, sorted(f"unaware :: {name}.mlir" for name in TOOLS))
        self.assertIn("To ship the repairs", self.last.stdout)

    def test_the_same_build_is_wrong_as_it_came(self):
        verdicts = self.verdicts("--compare", "--stock", "out/s390x/test", status=1)
        self.assertEqual(verdicts.pop("plugin.mlir"), "PASS")
        self.assertEqual(list(verdicts.values()), ["DIVERGED"] * len(TOOLS))
        self.assertIn(f"'--platform={self.top}/out/s390x' --stock", self.last.stdout)
        for words in (
            ["out/s390x/test/own-main.mlir"],
            ["out/s390x/bin/own-main", "source/test/own-main.mlir"],
        ):
            result = self.endian("diff", "--stock", "--json", *words, status=1)
            self.assertEqual(json.loads(result.stdout)["elements"][0]["test"], "0")

    def test_the_linker_replaces_the_conversion_of_hex(self):
        run = ("run", "--platform=out/s390x", "static-opt")
        result = self.endian(*run, input=WIDE, env={"MLIR_ENDIAN_KEEP_CODE": "1"})
        self.assertIn("dense<[1, 2]>", result.stdout)

    def test_each_side_has_its_own_config_and_plugins(self):
        test = self.write(
            "source/test/own.mlir",
            "// RUN: mlir-opt %s\n// RUN: test %built_for = s390x\n",
        )
        self.addCleanup(test.unlink)
        self.verdicts("--compare", "out/s390x/test/own.mlir", status=1)
        self.assertIn("passes on s390x, but not on native", self.last.stdout)
        plugin = "--load-pass-plugin=out/s390x/lib/Greeter.so"
        self.endian("diff", "--platform=out/s390x", "mlir-opt", plugin, input="")

        shutil.copy(self.top / "out/s390x/lib/Greeter.so", self.plain_folder)
        test.write_text(
            f"// RUN: mlir-opt --load-pass-plugin={self.plain_folder}/Greeter.so %s\n"
        )
        verdicts = self.verdicts("--compare", "out/s390x/test/own.mlir", status=1)
        self.assertEqual(verdicts, {"own.mlir": "UNRESOLVED"})
        self.assertIn("Greeter.so was built for s390x, so mlir-opt", self.last.stdout)

    def test_the_users_choices_hold_and_a_second_run_has_nothing_to_do(self):
        for name in (
            "native/included",
            "s390x/included",
            "native/launched",
            "s390x/launched",
        ):
            self.assertTrue((self.top / "out" / name).exists(), name)
        self.assertEqual(self.build().stderr.count("no work to do"), 2)
        self.assertEqual(platforms.load(str(self.top / "out/s390x")).byte_order, "big")

    def test_a_failed_step_shows_the_error_and_the_build_resumes(self):
        source = self.top / "source/Greeter.cpp"
        text = source.read_text()
        source.write_text("int mistake = ;\n")
        said = self.build(status=2).stderr
        source.write_text(text)
        self.assertRegex(said, r"(?s)Greeter.cpp:1:15: error.*'native' failed.*goes on")
        self.assertNotIn("configuring", self.build().stderr)
