"""`mlir-endian build`, with CMake as people use it."""

import json
import shutil

from mlir_endian.platform import elf, locations

from ..support import COMMAND, ROOT, SuiteTest, workflow_step
from .small_project import SmallProjectTest


class ConfigureTest(SuiteTest):
    def setUp(self):
        super().setUp()
        self.folder = self.plain_folder

    def project(self, text):
        start = "cmake_minimum_required(VERSION 3.21)\nproject(own CXX)\n"
        self.write("source/CMakeLists.txt", start + text)
        self.write("source/a.cpp", "int main() {}\n")

    def test_the_workflow_tests_the_tools_of_each_commit(self):
        self.project(
            "add_executable(a a.cpp)\n"
            "set_target_properties(a PROPERTIES RUNTIME_OUTPUT_DIRECTORY bin)\n"
            "configure_file(test/lit.site.cfg.py.in test/lit.site.cfg.py @ONLY)\n"
        )
        self.write("source/test/a.mlir", "// RUN: a\n")
        site = ROOT / "test/utils/Inputs/unaware/test/lit.site.cfg.py.in"
        shutil.copy(site, self.folder / "source/test")
        (self.folder / "source").rename(self.folder / "project")
        (self.folder / "mlir-endian").symlink_to(ROOT)

        def workflow(value, status):
            self.write(
                "project/a.cpp",
                f"#include <cstdio>\nint main() {{ int n = 65; putchar({value}); }}\n",
            )
            options = {"env": {"PLATFORM": "s390x"}}
            self.endian(command=workflow_step("Build for both processors"), **options)
            step = workflow_step("Get the verdicts")
            return self.endian(command=step, status=status, **options).stdout

        self.assertNotIn("(cached)", workflow("n", 0))
        shutil.rmtree(self.folder / "out")
        self.assertIn("(cached)", workflow("n", 0))
        self.assertIn("DIVERGED", workflow("*(char *)&n", 1))

    def test_a_cache_that_cannot_be_written_serves_too(self):
        self.project("enable_language(C)\nfind_package(MLIR REQUIRED CONFIG)\n")
        cache = locations.cache_root()
        root = ("--dev-bind", "/", "/", "--ro-bind", cache, cache)
        words = ("cmake", "--platform=s390x", "source", "-Bout")
        result = self.endian(*words, command=["bwrap", *root, *COMMAND])
        self.assertIn("Generating done", result.stdout)

    def test_llvms_targets_have_their_libraries(self):
        self.project(
            "find_package(MLIR REQUIRED CONFIG)\n"
            "add_executable(a a.cpp)\n"
            "target_link_libraries(a LLVMDebuginfod LLVMLineEditor LLVMSupport)\n"
        )
        self.endian("build", "-B", "out", "source")
        self.endian("run", "--platform=out/s390x", "a")

    def test_trouble(self):
        self.assert_one_line("no CMakeLists.txt", "build", "absent")
        self.project('message(FATAL_ERROR "Give OWN_OPTION.")\n')
        self.assert_one_line("leave MLIR_DIR out", "build", "source", "-DMLIR_DIR=x")
        said = self.endian("build", "source", status=2).stderr
        self.assertRegex(said, "(?s)Give OWN_OPTION.*cannot configure")


#: Logs the command that it stands before, in the build folder.
LAUNCHER = '#!/bin/sh\necho "$*" >>launched\nexec "$@"\n'

#: Our launcher takes a library of this name for MLIR.
OWN_CORE = """add_library(core STATIC a.cpp)
set_property(TARGET core PROPERTY OUTPUT_NAME MLIRIR)
"""


class HabitsTest(SmallProjectTest):
    def tool(self, side="s390x"):
        return self.folder / "out" / side / "bin/tool"

    def assert_runs(self):
        self.assertEqual(elf.describe(elf.processor_of(self.tool())), "s390x")
        self.endian("run", "--platform=out/s390x", "tool")

    def test_a_preset_with_its_own_generator_toolchain_and_flags(self):
        preset = {
            "name": "own",
            "generator": "Unix Makefiles",
            "binaryDir": "elsewhere",
            "toolchainFile": "${sourceDir}/clang.cmake",
            "cacheVariables": {
                "CMAKE_BUILD_TYPE": "Release",
                "CMAKE_EXE_LINKER_FLAGS": "-Wl,--as-needed",
            },
        }
        files = {
            "CMakePresets.json": json.dumps(
                {"version": 3, "configurePresets": [preset]}
            ),
            "clang.cmake": "set(CMAKE_C_COMPILER clang-14)\n"
            "set(CMAKE_C_FLAGS_INIT -DOK=0)",
            "tool.c": "int main(void) { return OK; }",
        }
        self.project("add_executable(tool tool.c)", files)
        for words in (["--preset", "own"], ["--toolchain", "source/clang.cmake"]):
            self.build(*words)
            self.assert_runs()
            for side in ("native", "s390x"):
                self.assertIn(b"clang version", self.tool(side).read_bytes())
                has_lines = elf.has_section(self.tool(side), ".debug_line")
                self.assertEqual(has_lines, words[0] != "--preset")
        self.assertTrue((self.folder / "out/s390x/Makefile").exists())

    def test_a_comma_and_a_colon_in_tmpdir(self):
        (self.plain_folder / "a,b:c").mkdir()
        env = {"TMPDIR": f"{self.plain_folder}/a,b:c"}
        test = {"test/a.mlir": "// RUN: tool | mlir-opt\n"}
        self.project("add_executable(tool pun.c)", test)
        self.build(env=env)
        words = ("lit", "-v", "--compare", "out/s390x/test")
        said = self.endian(*words, env=env, status=1).stdout
        self.assertRegex(said, r"(?s)DIVERGED.*t\.a = 5.*t\.a = 0")

    def test_a_toolchain_for_one_processor_is_refused(self):
        cross = (
            "set(CMAKE_SYSTEM_NAME Linux)\nset(CMAKE_C_COMPILER s390x-linux-gnu-gcc)"
        )
        self.project("", {"cross.cmake": cross})
        said = self.build("--toolchain=source/cross.cmake", status=2).stderr
        self.assertRegex(said, "built for s390x.*toolchain file serve both sides")

    def test_a_compiler_behind_a_launcher(self):
        launcher = self.plain_folder / "launcher"
        launcher.write_text(LAUNCHER)
        launcher.chmod(0o755)
        self.project("add_executable(tool sound.c)")
        log = self.folder / "out/s390x/launched"
        for compiler, cross in (
            ("gcc", "s390x-linux-gnu-gcc"),
            ("clang-14", "clang-14"),
        ):
            self.build(env={"CC": f"{launcher} {compiler} -O1"})
            self.assertRegex(log.read_text(), rf"(?m)^{cross} -O1 .*sound\.c$")
        # CMake now runs again without that variable.
        self.project("add_executable(tool sound.c)\nadd_compile_definitions(EDITED)")
        self.endian("--build", "out/s390x", command=["cmake"])
        self.assertRegex(log.read_text(), "clang-14 -O1 .*-DEDITED")
        self.assert_runs()

    def test_the_projects_linker_launchers_run_and_so_does_ours(self):
        self.project(
            'set(CMAKE_CXX_LINKER_LAUNCHER "${PROJECT_SOURCE_DIR}/launcher")\n'
            "set_property(GLOBAL PROPERTY RULE_LAUNCH_LINK ccache)\n"
            "add_subdirectory(below)",
            {
                "launcher": LAUNCHER,
                "below/CMakeLists.txt": f"{OWN_CORE}add_executable(tool a.cpp)\n"
                "target_link_libraries(tool core)",
                "below/a.cpp": "int main() {}",
            },
            languages="CXX",
        )
        (self.folder / "source/launcher").chmod(0o755)
        self.build()
        log = (self.folder / "out/s390x/launched").read_text()
        self.assertIn("libMLIREndianLink.a", log)

        said = self.build("-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON", status=2).stderr
        self.assertIn("libMLIRIR.a: MLIR is compiled for link-time optimization", said)
