"""Google Benchmark's report of the machine and of times is noise, and no more is."""

from .tool_test import ToolTest

#: Prints a report in that library's layout. `pun` adds a counter that differs.
REPORT = r"""
#include <stdio.h>
#include <string.h>
int main(int n, char **v) {
  union { char bytes[4]; int word; } u = {{1}};
  int pace = u.word == 1 ? 2 : 37;
  fprintf(stderr, "2030-01-01T00:00:%02d+00:00\nRunning tool\n", pace);
  fprintf(stderr, "Run on (2 X %d MHz CPU s)\nCPU Caches:\n", pace);
  fprintf(stderr, "  L1 Data %d KiB (x2)\nLoad Average: %d.00\n", pace, pace);
  printf("BM_Sum/8 %8d.5 ns %10d ns %12d", pace, pace, 1000 / pace);
  printf(" sum=%d\n", strcmp(v[1], "pun") ? 1 : u.word);
}
"""


class BenchmarkTest(ToolTest):
    source = REPORT + 'const char usage[] = "[--benchmark_filter=<regex>]";'

    def test_only_what_it_computed_counts(self):
        self.check(
            {
                "apart": ("tool sound", "PASS"),
                "merged": ("tool sound 2>&1", "PASS"),
                "counter": ("tool pun", "DIVERGED"),
            }
        )


class OtherProgramTest(ToolTest):
    source = REPORT

    def test_the_same_text_is_a_value(self):
        self.check({"alike": ("tool sound", "DIVERGED")})
