"""`mlir-endian build --reference`."""

from .small_project import PUN, SOUND, SmallProjectTest

CMAKE = """find_package(ZLIB REQUIRED)
set(DATA "${CMAKE_BINARY_DIR}/data" CACHE PATH "")
file(WRITE "${DATA}/here" "")
option(FAST "" OFF)
add_executable(tool tool.c)
add_executable(fast fast.c)
target_compile_definitions(fast PRIVATE FAST=$<BOOL:${FAST}> "WORDS=\\"${WORDS}\\"")
target_link_libraries(fast PRIVATE ZLIB::ZLIB)
"""
FILES = {
    "tool.c": SOUND,
    "fast.c": "#include <stdio.h>\n#include <zlib.h>\n"
    'int main(void) { printf("%d %s.", FAST, WORDS); return !zlibVersion(); }',
    "test/tool.mlir": "// RUN: tool\n",
    "test/fast.mlir": "// RUN: fast | grep '1 two words .'\n",
}


class ExistingBuildTest(SmallProjectTest):
    def configure(self, *options):
        self.endian("-Ssource", "-Bmine", "-GNinja", *options, command=["cmake"])

    def build_other_side(self, *arguments, **options):
        return self.endian("build", "-Bout", "--reference=mine", *arguments, **options)

    def state(self):
        files = filter(lambda f: f.is_file(), (self.folder / "mine").rglob("[!.]*"))
        return {file: file.stat().st_mtime_ns for file in files}

    def test_from_its_options_to_verdicts(self):
        self.project(CMAKE, FILES)
        self.configure("-DFAST=ON", "-DWORDS='two words '")
        self.endian("--build", "mine", command=["cmake"])
        before = self.state()
        self.build_other_side()
        self.assertEqual(self.state(), before)
        self.assertFalse((self.folder / "out/native").exists())
        self.assertTrue((self.folder / "out/s390x/data/here").exists())
        verdicts = self.verdicts("--compare", "out/s390x/test")
        self.assertEqual(verdicts, {"fast.mlir": "PASS", "tool.mlir": "PASS"})

        self.write("source/tool.c", PUN)
        self.endian("--build", "mine", command=["cmake"])
        for suite in ("out/s390x/test", "mine/test"):
            self.assert_one_line("has changed.*--reference=", "lit", "--compare", suite)
        self.assertNotIn("configuring", self.build_other_side().stderr)
        verdicts = self.verdicts("--compare", "out/s390x/test", status=1)
        self.assertEqual(verdicts, {"fast.mlir": "PASS", "tool.mlir": "DIVERGED"})

        # The reference follows an edit too.
        self.write("source/tool.c", SOUND.replace("5", "6"))
        self.build_other_side()
        self.verdicts("--compare", "out/s390x/test")

    def test_what_it_refuses(self):
        self.project(
            "find_package(LLVM REQUIRED CONFIG)",
            {"llvm/LLVMConfig.cmake": "set(LLVM_PACKAGE_VERSION 7.0.1)"},
        )
        words = ("build", "--reference=mine")
        self.assert_one_line("not a folder that CMake has configured", *words)
        self.configure(f"-DLLVM_DIR={self.folder}/source/llvm")
        self.assert_one_line("is a build of .*source, not of", *words, ".")
        self.assert_one_line("configure that with -DA=1", *words, "source", "-DA=1")
        self.assert_one_line("uses LLVM 7.0.1 .* has 19", *words)
        self.assert_one_line("name the folder of the project", "build")
