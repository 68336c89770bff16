"""A build folder's lit, GoogleTest and CTest tests, all through one command."""

import json
import shlex
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from ..project.small_project import write_project
from ..support import SuiteTest

CMAKE = r"""
enable_testing()
find_package(GTest REQUIRED)
include(GoogleTest)
add_library(cases OBJECT cases.cpp)
target_link_libraries(cases PUBLIC GTest::gtest_main)
foreach(name LitTests Listed Discovered Unknown Wrapped)
  add_executable(${name})
  target_link_libraries(${name} PRIVATE cases)
endforeach()
foreach(name pun sound copy)
  add_executable(${name} ${name}.c)
endforeach()
add_executable(unbuilt EXCLUDE_FROM_ALL sound.c)
configure_file(unit.in test/Unit/lit.site.cfg.py @ONLY)

add_test(NAME again COMMAND LitTests)
add_test(NAME listed COMMAND Listed --gtest_filter=Sound.*)
gtest_discover_tests(Discovered TEST_FILTER Bytes.Low*)
add_test(NAME lit COMMAND ${CMAKE_COMMAND} --build . --target check)
add_test(NAME lit-by-python COMMAND sh lit.py ${CMAKE_BINARY_DIR}/test)
add_test(NAME unbuilt COMMAND unbuilt)

add_test(NAME order COMMAND Listed --gtest_also_run_disabled_tests
  --gtest_filter=DISABLED_Order.*)
add_test(NAME wrapped COMMAND ${CMAKE_COMMAND} -E env $<TARGET_FILE:Wrapped>
  --gtest_filter=Sound.Adds)
add_test(NAME pun COMMAND pun)
add_test(NAME sound COMMAND sound "a b;c" "${dollar}" [[\"$]])
add_test(NAME will-fail COMMAND copy)
set_tests_properties(will-fail PROPERTIES WILL_FAIL ON)
add_test(NAME skips COMMAND copy)
set_tests_properties(skips PROPERTIES SKIP_RETURN_CODE 3)
add_test(NAME disabled COMMAND pun)
set_tests_properties(disabled PROPERTIES DISABLED ON)
add_test(NAME matches COMMAND sound)
set_tests_properties(matches PROPERTIES PASS_REGULAR_EXPRESSION "absent;t\\.a = 6")
add_test(NAME set-up COMMAND ${CMAKE_COMMAND} -E touch "test/made")
add_test(NAME clean-up COMMAND ${CMAKE_COMMAND} -E rm -f "test/made")
add_test(NAME needs-fixture COMMAND copy WORKING_DIRECTORY test)
set_tests_properties(set-up PROPERTIES FIXTURES_SETUP file)
set_tests_properties(clean-up PROPERTIES FIXTURES_CLEANUP file)
set_tests_properties(needs-fixture PROPERTIES
  FIXTURES_REQUIRED file ENVIRONMENT "OTHER=1;FILE=made")
"""

FILES = {
    "test/a.mlir": "// RUN: sound\n",
    "test/Unit/.keep": "",
    "unit.in": (
        "import lit.formats\nconfig.name = 'unit'\n"
        "config.test_source_root = r'@PROJECT_BINARY_DIR@/bin'\n"
        "config.test_format = lit.formats.GoogleTest('.', 'Tests')\n"
    ),
    "copy.c": """#include <stdio.h>
#include <stdlib.h>
int main(void) { return getenv("FILE") && fopen(getenv("FILE"), "r") ? 0 : 3; }
""",
    "cases.cpp": """#include <cstring>
#include <gtest/gtest.h>
static int lowByte(int number) { char c; std::memcpy(&c, &number, 1); return c; }
TEST(Bytes, LowByte) { EXPECT_EQ(lowByte(5), 5); }
TEST(Bytes, Prints) { std::printf("%d\\n", lowByte(5)); }
TEST(Sound, Adds) { EXPECT_EQ(1 + 1, 2); }
TEST(Sound, Skips) { GTEST_SKIP(); }
static int shared = 5;
TEST(DISABLED_Order, First) { shared = lowByte(5); }
TEST(DISABLED_Order, Second) { if (shared != 5) std::abort(); }
struct Each : testing::TestWithParam<int> {};
TEST_P(Each, Is) { EXPECT_EQ(GetParam(), 7); }
INSTANTIATE_TEST_SUITE_P(Of, Each, testing::Values(7));
""",
}

CASES = {
    "Bytes.LowByte": "DIVERGED",
    "Bytes.Prints": "DIVERGED",
    "Sound.Adds": "PASS",
    "Sound.Skips": "UNSUPPORTED",
    "Of/Each.Is/0": "PASS",
    "DISABLED_Order.First": "UNSUPPORTED",
    "DISABLED_Order.Second": "UNSUPPORTED",
}


class WholeBuildTest(SuiteTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="a build ")
        cls.addClassCleanup(folder.cleanup)
        cls.root = Path(folder.name)
        write_project(cls.root / "source", CMAKE, FILES, languages="C CXX")
        words = "build", "-B", "out", "source", "-DCMAKE_BUILD_TYPE=None"
        cls.printed = cls().endian(*words, cwd=cls.root).stdout
        cls.built = cls.root / "out/s390x"

    def endian(self, *arguments, **options):
        self.folder = self.root
        return super().endian(*arguments, **options)

    def test_each_test_runs_once_and_the_rest_are_counted(self):
        command = shlex.split(self.printed.splitlines()[-1])
        self.assertEqual(command[1:], ["lit", "--compare", "out/s390x"])
        junit = self.plain_folder / "junit.xml"
        verdicts = self.verdicts(*command[2:], f"--xunit-xml-output={junit}", status=1)
        expected = {
            "a.mlir": "PASS",
            **{f"LitTests/{case}": verdict for case, verdict in CASES.items()},
            **{f"bin/Unknown/{case}": verdict for case, verdict in CASES.items()},
            "listed/Sound.Adds": "PASS",
            "listed/Sound.Skips": "UNSUPPORTED",
            "Bytes.LowByte": "DIVERGED",
            "order/DISABLED_Order.First": "PASS",
            "order/DISABLED_Order.Second": "DIVERGED",
            "wrapped": "PASS",
            "pun": "DIVERGED",
            "sound": "PASS",
            "will-fail": "PASS",
            "skips": "UNSUPPORTED",
            "disabled": "UNSUPPORTED",
            "matches": "FAIL",
            "set-up": "HOST_ONLY",
            "clean-up": "HOST_ONLY",
            "needs-fixture": "PASS",
        }
        self.assertEqual(verdicts, expected)
        self.assertEqual(len(self.report["tests"]), len(expected))
        cases = ElementTree.parse(junit).findall(".//testcase")
        self.assertEqual(len(cases), len(expected))
        self.assertIn("whose program is not built: 1.", self.last.stdout)
        self.assertIn("or a check target: 2.", self.last.stdout)
        self.assertEqual(self.report["endian"]["left_out"], 3)

    def test_a_ctest_test_gets_the_users_variables(self):
        words = "lit", "--compare", self.built / "CTest/skips"
        self.assertIn("UNSUPPORTED: ", self.endian(*words).stdout)
        self.assertIn("PASS: ", self.endian(*words, env={"FILE": __file__}).stdout)

    def test_the_printed_commands_explain_a_case_and_a_ctest_test(self):
        self.verdicts(
            "--compare", self.built, "--filter=pun|LitTests.*Prints", status=1
        )
        commands = self.last.stdout.rpartition("To see why:\n")[2].splitlines()[:2]
        for command in commands:
            words = shlex.split(command)[1:]
            result = self.endian(*words[:-1], "--json", words[-1], status=1)
            self.assertEqual(json.loads(result.stdout)["verdict"], "different")

    def test_known_differences_shards_and_the_cache(self):
        known = self.plain_folder / "known.txt"
        known.write_text("bin/Unknown/Bytes.*: reads the first byte\n")
        cache = f"--cache={self.plain_folder}/cache"
        words = "--compare", f"--known={known}", cache, self.built / "bin/Unknown"
        expected = {
            f"bin/Unknown/{case}": verdict.replace("DIVERGED", "KNOWN")
            for case, verdict in CASES.items()
        }
        shards = {}
        for shard in (1, 2):
            options = "--num-shards=2", f"--run-shard={shard}", "--order=lexical"
            shards |= self.verdicts(*words, *options)
        self.assertEqual(shards, expected)
        self.assertEqual(self.verdicts(*words), expected)
        self.assertEqual(self.report["endian"]["cached"], 2)
