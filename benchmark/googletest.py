"""The row that compares a GoogleTest program."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from mlir_endian.platform import locations, platforms

from .lines import Line, Setup
from .measure import Job, side_by_side

_CMAKE = """cmake_minimum_required(VERSION 3.21)
project(cases CXX)
find_package(GTest REQUIRED)
add_executable(cases cases.cpp)
target_link_libraries(cases PRIVATE GTest::gtest_main)
"""

#: Each case takes a few milliseconds natively, as one that makes an MLIRContext does.
_CASES = """#include <gtest/gtest.h>
#include <map>
struct Map : testing::TestWithParam<int> {};
TEST_P(Map, Sorts) {
  std::map<std::string, int> map;
  for (int i = 0; i != 10000; ++i)
    map[std::to_string(i * 7919 % 10000)] = GetParam();
  EXPECT_EQ(map.size(), 10000u);
}
INSTANTIATE_TEST_SUITE_P(Each, Map, testing::Range(0, 200));
"""


def googletest(setup: Setup) -> Iterator[Line]:
    (setup.folder / "CMakeLists.txt").write_text(_CMAKE)
    (setup.folder / "cases.cpp").write_text(_CASES)
    out = setup.folder / "out"
    command: list[str | Path] = [sys.executable, locations.COMMAND]
    build = ["build", f"--platform={setup.platform}", "-B", str(out), str(setup.folder)]
    subprocess.run(
        [*command, *build, "-DCMAKE_BUILD_TYPE=Release"], stdout=sys.stderr, check=True
    )
    names = setup.platform, platforms.load(setup.platform).reference
    both, *apart = side_by_side(
        Job([*command, "lit", "-q", "-j1", "--compare", out / names[0]]),
        *(Job([*platforms.load(n).starter, out / n / "cases"]) for n in names),
        rounds=3,
    )
    work = "A GoogleTest program of 200 cases, `--compare -j1` / once on each platform"
    ratio = both.seconds / sum(each.seconds for each in apart)
    yield Line(work, f"{both} / ({apart[0]} + {apart[1]})", ratio, at_most=2)
