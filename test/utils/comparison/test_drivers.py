"""A driver that names its own triple to `llc`, as a CTest test in the build folder."""

from ..project.small_project import SmallProjectTest

#: driver NUMBER [run] compiles a constant into a library, and may load that.
DRIVER = r"""#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words) {
  char text[999];
  sprintf(text, "echo '@n = global i32 %s' > n.ll"
          " && llc -mtriple=$(uname -m)-linux-gnu n.ll -o n.s"
          " && cc -shared n.s -o n.so", words[1]);
  if (system(text))
    return 1;
  if (count > 2)
    printf("%d\n", *(char *)dlsym(dlopen("./n.so", RTLD_NOW), "n"));
}
"""

CMAKE = """enable_testing()
add_executable(driver driver.c)
function(add name)
  file(MAKE_DIRECTORY "${CMAKE_BINARY_DIR}/${name}")
  add_test(NAME ${name} COMMAND driver ${ARGN} WORKING_DIRECTORY ${name})
endfunction()
add(sound 16843009 run)
add(pun 1 run)
add(not-run 1)
"""


class DriverTest(SmallProjectTest):
    def test_its_code_counts_once_it_has_run(self):
        self.project(CMAKE, {"driver.c": DRIVER, "test/a.mlir": "// RUN: true\n"})
        self.build()
        self.assertEqual(
            self.verdicts("--compare", "out/s390x/CTest", status=1),
            {"sound": "PASS", "pun": "DIVERGED", "not-run": "UNSTABLE"},
            self.last.stdout,
        )
        self.assertNotIn("ran on only one platform", self.last.stdout)
