"""A file that another process writes while a tool runs is no difference of the tool's.

Each test forces one order of events: on s390x the other process writes before the
tool ends, and on x86-64 only after a further tool has run.
"""

from .tool_test import ToolTest

TOOL = r"""
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
int main(int n, char **v) {
  struct stat file;
  puts("1"), fflush(stdout);
  if (!strcmp(v[1], "write-both")) fputs("1\n", fopen(v[2], "w"));
  if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) return 0;
  if (!strcmp(v[1], "write")) fputs("1\n", fopen(v[2], "w"));
  if (!strcmp(v[1], "await"))
    while (stat(v[2], &file) || !file.st_size) usleep(1000);
}
"""

#: Reads the tool's output. `cat` waits for the tool's end.
LATE = """\
if [ "$(uname -m)" = s390x ]; then
  sh -c "$1"; text=$(cat); tool idle
else
  text=$(cat); tool idle; echo "$text" | sh -c "$1"
fi
"""


class OtherWritersTest(ToolTest):
    source = TOOL

    def test_a_file_that_changes_later_on_one_side(self):
        self.write("late.sh", LATE)
        beside = "tool await out | sh %S/late.sh '{}'".format
        self.check(
            {
                "copy": (beside("tee out") + " && rm out", "PASS"),
                "open": (beside("sed -u s/1/2/ > out"), "PASS"),
                "lost": (beside("sed -u s/1/2/ > out") + " && rm out", "UNSTABLE"),
                "a-tools": (beside("tool write-both out"), "PASS"),
                "closed": (beside("echo 1 > new; mv new out"), "UNSTABLE"),
                "other-content": (beside("uname -m > new; mv new out"), "DIVERGED"),
            }
        )

    def test_what_the_tool_wrote_itself_is_its_own(self):
        self.check(
            {
                "next": ("tool write out && echo 1 > out", "DIVERGED"),
                "later": ("tool write out && tool idle && echo 1 > out", "DIVERGED"),
                "open": ("sh -c 'exec 3>out; tool write out 3>&-; rm out'", "DIVERGED"),
            }
        )
