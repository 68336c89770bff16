"""The row that compares much output."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from mlir_endian.platform import locations

from .lines import Line, Setup
from .measure import Job, side_by_side

#: Prints so many megabytes, with its own path in each, which differs by platform.
_TOOL = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
const char marks[] = "builtin.module builtin.unrealized_conversion_cast "
                     "mlir-endian is linked into this tool";
int main(int count, char **words) {
  static char text[1000000], path[4096];
  union { char bytes[4]; int word; } pun = {{1}};
  for (int i = 0; i != sizeof(text); ++i)
    text[i] = i % 80 ? 'x' : '\n';
  if (readlink("/proc/self/exe", path, sizeof(path) - 1) < 0)
    return 1;
  for (int left = atoi(words[1]); left; --left) {
    puts(path);
    fwrite(text, 1, sizeof(text), stdout);
  }
  printf("%d\n", strcmp(words[2], "differs") ? 1 : pun.word);
}
"""


def large_output(setup: Setup) -> Iterator[Line]:
    for name, compiler in ("native", "gcc"), ("s390x", "s390x-linux-gnu-gcc"):
        (setup.folder / name).mkdir()
        build: list[str | Path] = [
            compiler,
            "-xc",
            "-",
            "-o",
            setup.folder / name / "tool",
        ]
        subprocess.run(build, input=_TOOL.encode(), check=True)
        description = f"[platform]\ninherit = {name}\ntool_dirs = {name}\n"
        (setup.folder / f"{name}.ini").write_text(description)
    sides = [
        f"--platform={setup.folder}/s390x.ini",
        f"--reference={setup.folder}/native.ini",
    ]

    def job(megabytes: int, ending: str) -> Job:
        test = setup.folder / f"{ending}-{megabytes}" / "test.mlir"
        test.parent.mkdir()
        test.write_text(f"// RUN: tool {megabytes} {ending} > /dev/null\n")
        argv: list[str | Path] = [
            sys.executable,
            locations.COMMAND,
            "lit",
            "-q",
            *sides,
            test,
        ]
        return Job(argv, may_fail=ending == "differs")

    for ending, megabytes in ("agrees", 1000), ("differs", 200):
        large, small = side_by_side(job(megabytes, ending), job(10, ending), rounds=1)
        work = f"`--compare` of output that {ending}, memory for {megabytes} MB / 10 MB"
        figures = f"{large.megabytes:.0f} MB / {small.megabytes:.0f} MB"
        yield Line(work, figures, large.megabytes / small.megabytes, at_most=1.5)
