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


class WithTest(SmallProjectTest):
    def test_each_way_to_use_a_package_works_on_both_sides(self):
        tests = {f"test/{name}.mlir": f"// RUN: {name}\n" for name in PROGRAMS}
        self.project(CMAKE, {**SOURCES, **tests})
        self.build(*WITH)
        self.assertEqual(
            self.verdicts("--compare", "out/s390x/test"),
            {f"{name}.mlir": "PASS" for name in PROGRAMS},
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
