"""A tiny CMake project with a lit suite, which builds in seconds."""

from ..support import SuiteTest

#: Prints 5 on x86-64, and 0 on s390x.
PUN = r"""#include <stdio.h>
int main(void) {
  union { long whole; int halves[2]; } number = {5};
  printf("module attributes {t.a = %d} {}\n", number.halves[0]);
}
"""

#: Prints everywhere what PUN prints on x86-64.
SOUND = r"""#include <stdio.h>
int main(void) { puts("module attributes {t.a = 5} {}"); }
"""

_CMAKE = """cmake_minimum_required(VERSION 3.21)
project(small LANGUAGES {languages})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${{CMAKE_BINARY_DIR}}/bin")
configure_file(test/site.in test/lit.site.cfg.py @ONLY)
{lines}
"""

_SITE_CONFIG = """import lit.formats
config.name = "small"
config.suffixes = [".mlir"]
config.test_format = lit.formats.ShTest()
config.test_source_root = r"@PROJECT_SOURCE_DIR@/test"
config.test_exec_root = r"@PROJECT_BINARY_DIR@/test"
config.environment["PATH"] += r":@PROJECT_BINARY_DIR@/bin"
config.substitutions.append(("%build", r"'@PROJECT_BINARY_DIR@'"))
"""


def write_project(source, cmake, files=None, *, config="", languages="C"):
    """`cmake` and `config` are more lines of CMakeLists.txt and of the site config.

    There are pun.c and sound.c, and `files` has other texts by their paths. Tests
    are test/*.mlir. They have the programs on PATH, and the build folder as %build.
    """
    texts = {
        "CMakeLists.txt": _CMAKE.format(languages=languages, lines=cmake),
        "test/site.in": f"{_SITE_CONFIG}{config}\n",
        "pun.c": PUN,
        "sound.c": SOUND,
        **(files or {}),
    }
    for name, text in texts.items():
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_text(text)


class SmallProjectTest(SuiteTest):
    """The project is in `source`, and is built in `out`."""

    def setUp(self):
        super().setUp()
        # CMake's generators cannot cope with a double quote in a path.
        self.folder = self.plain_folder / "a folder"
        self.folder.mkdir()

    def project(self, cmake, files=None, **options):
        write_project(self.folder / "source", cmake, files, **options)

    def build(self, *arguments, **options):
        return self.endian("build", "-B", "out", "source", *arguments, **options)
