"""`mlir-endian build`, on a project that builds its own MLIR.

A real MLIR takes an hour, so the project is an outline of one. Our sources cannot
be compiled against that: a launcher logs their commands, and compiles only the
library that watches a test's programs, which needs no MLIR.
"""

import json

from ..support import ROOT, CommandTest

PROJECT = ROOT / "test/utils/Inputs/own-mlir"

LAUNCHER = """#!/bin/bash
file=${*: -1}
if [[ $file != */watch/* && ($file == */Unity/* || $file == */plugin/*) ]]; then
  echo "$*" >>"$0.log"
  set -- "${@:1:$#-1}" -xc++ /dev/null
fi
exec "$@"
"""


class OwnMLIRTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.folder = self.plain_folder

    def assert_has_its_headers_alone(self, commands, build):
        self.assertTrue(commands)
        for command in commands:
            self.assertIn(f"{build}/own-headers", command)
            self.assertIn("-UNDEBUG", command)
            self.assertNotIn("llvm-19", command)

    def test_it_is_built_for_each_processor_and_serves_another_project(self):
        launcher = self.write("launcher", LAUNCHER)
        launcher.chmod(0o755)
        for name, processor in (
            ("s390x", "s390x"),
            ("ppc64", "powerpc64"),
            ("sparc64", "sparc64"),
        ):
            with self.subTest(name):
                self.endian(
                    *("build", f"--platform={name}", "-B", "out", PROJECT),
                    f"-DCMAKE_CXX_COMPILER_LAUNCHER={launcher}",
                )
                expected = f"{processor}-unknown-linux-gnu 0\n"
                said = self.endian("run", f"--platform=out/{name}", "own-opt").stdout
                self.assertEqual(said, expected)
                log = (self.folder / "launcher.log").read_text().splitlines()
                ours = [line for line in log if f"/{processor}-linux-gnu-g++" in line]
                self.assert_has_its_headers_alone(ours, f"out/{name}")

        self.endian("build", "--platform=out/sparc64", "-Bdown", PROJECT / "downstream")
        for name, expected in (("sparc64", "sparc64.* 0"), ("native", "x86_64.* 1")):
            result = self.endian("run", f"--platform=down/{name}", "downstream-opt")
            self.assertRegex(result.stdout, expected)

        said = self.endian(
            "build", "--platform=ppc64", PROJECT / "downstream", status=2
        ).stderr
        self.assertIn("'ppc64' has no MLIR, and the project builds none", said)
        self.assertIn("qemu-ppc64", self.endian("doctor", "--platform=ppc64").stdout)

    def test_an_existing_build_of_it_is_the_reference(self):
        launcher = self.write("launcher", LAUNCHER)
        launcher.chmod(0o755)
        option = f"-DCMAKE_CXX_COMPILER_LAUNCHER={launcher}"
        self.endian(PROJECT, "-GNinja", "-Bmine", option, command=["cmake"])
        self.endian("build", "-B", "out", "--reference=mine")
        said = self.endian("diff", "out/s390x/bin/own-opt", input="", status=1).stdout
        self.assertRegex(said, r"native: .* 1\n +s390x: .* 0\n")
        said = self.endian("run", "--platform=out/s390x", "own-opt").stdout
        self.assertEqual(said, "s390x-unknown-linux-gnu 0\n")

    def test_link_time_optimization_is_refused_before_anything_is_compiled(self):
        option = "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON"
        said = self.endian("build", PROJECT, option, status=2).stderr
        self.assertIn("link-time optimization", said)
        self.assertNotIn("building", said)

    def test_as_a_part_of_that_build_we_take_no_installed_mlir(self):
        self.endian(
            *(PROJECT, "-Bout", f"-DEXTERNAL_PROJECT={ROOT}"),
            *("-DENDIAN_ENABLE_FORMATS=OFF", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"),
            command=["cmake"],
        )
        entries = json.loads((self.folder / "out/compile_commands.json").read_text())
        ours = [entry["command"] for entry in entries if "/plugin/" in entry["file"]]
        self.assert_has_its_headers_alone(ours, "out")
