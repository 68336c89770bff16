"""`mlir-endian build`, with CMake as people use it."""

import shutil

from mlir_endian.platform import locations

from ..support import COMMAND, ROOT, SuiteTest, workflow_step


class ConfigureTest(SuiteTest):
    def setUp(self):
        super().setUp()
        self.folder = self.plain_folder

    def project(self, text):
        start = "cmake_minimum_required(VERSION 3.21)\nproject(own CXX)\n"
        self.write("source/CMakeLists.txt", start + text)
        self.write("source/a.cpp", "int main() {}\n")

    def test_the_compiler_that_was_asked_for_is_used(self):
        self.project("add_executable(a a.cpp)\n")
        self.endian("build", "source", "-DCMAKE_CXX_COMPILER=clang++-14", "-B", "out")
        self.assertIn(b"clang version", (self.folder / "out/s390x/a").read_bytes())
        self.endian("run", "--platform=out/s390x", "a")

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
            "enable_language(C)\nfind_package(MLIR REQUIRED CONFIG)\n"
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
