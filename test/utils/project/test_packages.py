"""`build --with`, on real packages from this machine's mirror."""

import os

from mlir_endian.platform import platforms
from mlir_endian.setup import trees

from .small_project import SmallProjectTest

#: Set-up installs none of the last three, so this machine cannot stand in for them.
PACKAGES = ("libsqlite3-dev", "python3-dev", "libconfuse-dev", "libcmark-dev", "re2c")
WITH = [f"--with={name}" for name in PACKAGES]

CMAKE = """
find_package(SQLite3 REQUIRED)
add_executable(by-module sqlite.c)
target_link_libraries(by-module SQLite::SQLite3)

find_package(Python3 REQUIRED COMPONENTS Interpreter Development)
add_executable(python-host python.c)
target_link_libraries(python-host Python3::Python)

find_package(PkgConfig REQUIRED)
pkg_check_modules(CMARK REQUIRED IMPORTED_TARGET libcmark)
add_executable(by-pkg-config cmark.c)
target_link_libraries(by-pkg-config PkgConfig::CMARK)

include(CheckLibraryExists)
check_library_exists(confuse cfg_init "" HAS_CONFUSE)
add_executable(by-name confuse.c)
target_link_libraries(by-name $<$<BOOL:${HAS_CONFUSE}>:confuse>)

add_custom_command(OUTPUT lexer.c
  COMMAND re2c "${PROJECT_SOURCE_DIR}/lexer.re" -o lexer.c VERBATIM)
add_executable(generated lexer.c)

add_custom_target(sub-build ALL
  COMMAND cc "${PROJECT_SOURCE_DIR}/confuse.c" -lconfuse -o by-hand
  COMMAND ./by-hand VERBATIM)
"""


def program(header, condition):
    return f"#include <{header}>\nint main(void) {{ return !({condition}); }}\n"


SOURCES = {
    "sqlite.c": program("sqlite3.h", 'sqlite3_complete("select 1;")'),
    "python.c": program("Python.h", "*Py_GetVersion() == '3'"),
    "cmark.c": program("cmark.h", "cmark_version() == CMARK_VERSION"),
    "confuse.c": program("confuse.h", 'cfg_parse_boolean("yes") == 1'),
    "lexer.re": """int main(void) {
  const char *YYCURSOR = "7";
  /*!re2c re2c:yyfill:enable = 0; re2c:define:YYCTYPE = char;
    [0-9] { return 0; } * { return 1; } */
}
""",
}

PROGRAMS = ("by-module", "python-host", "by-pkg-config", "by-name", "generated")

COMPILES = """// RUN: re2c --version
// RUN: cc %S/../confuse.c -lconfuse -o %t
// RUN: %t
"""


class WithTest(SmallProjectTest):
    def test_each_way_to_use_a_package_works_on_both_sides(self):
        tests = {f"test/{name}.mlir": f"// RUN: {name}\n" for name in PROGRAMS}
        tests["test/compiles.mlir"] = COMPILES
        self.project(CMAKE, {**SOURCES, **tests})
        self.build(*WITH)
        self.assertEqual(
            self.verdicts("--compare", "out/s390x/test"),
            {f"{name}.mlir": "PASS" for name in (*PROGRAMS, "compiles")},
        )
        for name in platforms.BUILT_IN:
            shared = trees.root_around(platforms.load(name).library_dir)
            for root in (shared, "/"):
                self.assertFalse(os.path.exists(f"{root}/usr/include/confuse.h"))

    def test_a_name_that_apt_would_read_as_something_else(self):
        self.project("")
        for name in ("lib*", "a b", "-y", "zlib1g/unstable"):
            arguments = ("build", f"--with={name}", "source")
            self.assert_one_line("is not the name of a Debian package", *arguments)


class AdviceTest(SmallProjectTest):
    def complaint(self, cmake):
        self.project(cmake)
        return self.build(status=2).stderr.rpartition("mlir-endian: error: ")[2]

    def test_the_command_for_missing_packages_works(self):
        # Each has its own way to fail, and TIFF is one that the project does without.
        complaint = self.complaint("""
find_package(TIFF)
find_package(PkgConfig)
pkg_check_modules(CMARK libcmark)
find_library(CONFUSE_LIBRARY confuse)
find_program(GENERATOR re2c)
if(NOT (CMARK_FOUND AND CONFUSE_LIBRARY AND GENERATOR))
  message(SEND_ERROR "Cannot find all of libcmark, Confuse and re2c.")
endif()
# This machine may have SQLite, so keep CMake from looking there.
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
list(APPEND CMAKE_FIND_ROOT_PATH "${PROJECT_SOURCE_DIR}")
find_package(SQLite3 REQUIRED)
""")
        self.assertIn(
            "need libcmark-dev, libconfuse-dev, libsqlite3-dev, re2c. Try:", complaint
        )
        self.endian(complaint.splitlines()[-1], command=["sh", "-c"], cwd="/")

    def test_other_failures_get_no_advice(self):
        for failure in (
            'message(FATAL_ERROR "Set FOO_MODE, which is required")',
            "add_executable(a missing.c)",
            "find_package(ZLIB 99 REQUIRED)",
        ):
            with self.subTest(failure):
                complaint = self.complaint(f"find_package(cmark)\n{failure}")
                self.assertRegex(complaint, r"\A.*configure\.log\n\Z")

    def test_another_version_of_mlir(self):
        complaint = self.complaint("find_package(MLIR 21 REQUIRED CONFIG)")
        self.assertRegex(complaint, r"19 \(s390x\), 21 .*\n.* --platform=s390x-21 ")
        complaint = self.complaint("find_package(MLIR 20 REQUIRED CONFIG)")
        self.assertRegex(complaint, r"\A.*asks for MLIR 20, .* 19 \(s390x\), 21 .*\n\Z")
