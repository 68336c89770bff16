"""What tools leave is compared however it got there, and noise only by its source."""

import sys

from ..support import COMMAND
from .tool_test import ToolTest

#: Prints or writes 1 on a little-endian processor, and 16777216 on a big-endian one.
#: It is static, so nothing that is preloaded sees what it does.
TOOL = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>
int main(int n, char **v) {
  union { char bytes[4]; int word; } u = {{1}};
  char name[99], *job = v[1];
  if (!strcmp(job, "print")) printf(v[2], u.word);
  if (!strcmp(job, "complain")) fprintf(stderr, v[2], u.word);
  if (!strcmp(job, "write")) fprintf(fopen(v[2], "w"), v[3], u.word);
  if (!strcmp(job, "hidden")) fprintf(fopen("hidden", "w"), "%d", u.word);
  if (!strcmp(job, "name")) sprintf(name, "%d", u.word), fclose(fopen(name, "w"));
  if (!strcmp(job, "link")) sprintf(name, "%d", u.word), symlink(name, "link");
  if (!strcmp(job, "remove") && u.word == 1) unlink("victim");
  if (!strcmp(job, "raise")) raise(u.word == 1 ? SIGTERM : SIGUSR1);
  if (!strcmp(job, "fault")) raise(u.word == 1 ? SIGILL : SIGFPE);
  if (!strcmp(job, "random")) printf("%d %s\n", getpid(), u.word == 1 ? v[2] : v[3]);
  if (!strcmp(job, "add")) scanf("%d", &n), printf("%d\n", n + 1);
  if (!strcmp(job, "pick")) scanf("%d", &n), printf("%d\n", n == u.word);
  if (!strcmp(job, "seldom"))
    scanf("%d", &n), printf("%d %d\n", getpid(), u.word == 1 ? n / 16 : 7);
  if (!strcmp(job, "linger") && !fork()) sleep(2), puts("late");
  if (!strcmp(job, "much")) {
    static char text[1 << 20];
    FILE *file = strcmp(v[2], "-") ? fopen(v[2], "w") : stdout;
    memset(text, 'x', sizeof(text));
    readlink("/proc/self/exe", memset(name, 0, 99), 98);
    for (int i = 0; i != 200; ++i)
      fputs(name, file), fwrite(text, 1, sizeof(text), file);
  }
  while (!strcmp(job, "forever")) printf("%60000d", 0);
}
"""


class StatesTest(ToolTest):
    source, flags = TOOL, ("-static",)

    def test_files(self):
        outside = self.plain_folder / "outside"
        self.check(
            {
                "unnamed": ("tool hidden && rm hidden", "DIVERGED"),
                "in-a-name": ("tool name", "DIVERGED"),
                "link": ("tool link", "DIVERGED"),
                "removed": ("touch victim && tool remove", "DIVERGED"),
                "same-size": (
                    "echo 00000000 > %t && tool write %t '%%8d '",
                    "DIVERGED",
                ),
                "held-open": ("sh -c 'tool write %t %%d 3<>%t'", "DIVERGED"),
                "held-and-overwritten": (
                    "sh -c 'exec 3>%t; tool write %t %%d 3>&-; echo x > %t'",
                    "DIVERGED",
                ),
                "unlinked": (
                    "sh -c 'exec 3<>%t; rm %t; tool write /dev/fd/3 %%d'",
                    "DIVERGED",
                ),
                "held-and-equal": (
                    "sh -c 'exec 3>%t; tool write %t same 3>&-; rm %t'",
                    "PASS",
                ),
                "random-folder": (
                    "sh -c 'cd $(mktemp -d %t.XXXXXX); tool write out same'",
                    "PASS",
                ),
                "like-a-profile": ("tool write jit-1.dump %%d", "DIVERGED"),
                "outside": (f"tool write {outside} %%d", "DIVERGED"),
                "descriptor": (
                    "sh -c 'tool write /dev/fd/3 %%d 3>&1 | cat'",
                    "DIVERGED",
                ),
                "equal": ("sh -c 'tool write %t.$$ same; tool write out %t'", "PASS"),
                "anothers": (
                    "tool print 1 | tee %t.a | tool add | sed s/2/3/ > %t",
                    "PASS",
                ),
                "not-a-tools": ("date +%%N > %t && tool print 1", "PASS"),
            }
        )

    def test_output_that_agrees_is_never_all_in_memory(self):
        self.write("a.mlir", "// RUN: tool much %t && tool much - > /dev/null\n")
        measure = (
            "import resource, subprocess, sys; subprocess.check_call(sys.argv[1:]); "
            "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
        )
        command = [sys.executable, "-c", measure, *COMMAND]
        result = self.endian("lit", *self.sides, "a.mlir", command=command)
        self.assertIn("PASS: ", result.stdout)
        self.assertLess(int(result.stdout.split()[-1]) >> 10, 200)

    def test_what_cannot_be_seen(self):
        pipe = "mkfifo pipe && sh -c 'cat pipe & tool write pipe %%d; wait'"
        self.check(
            {
                "pipe": (pipe, "UNSTABLE"),
                "linger": ("tool linger | cat", "UNSTABLE"),
                "forever": ("sh -c 'tool forever | head -c 1'", "UNSTABLE"),
                "random": ("tool random 5 5", "UNSTABLE"),
                "one-side": (
                    "tool print 1 %if host-byteorder-big-endian %{&& tool print 1%}",
                    "UNSTABLE",
                ),
            }
        )

    def test_what_varies_seldom_beside_what_varies_always(self):
        runs = self.plain_folder / "runs"
        command = f"echo >> {runs} && wc -l < {runs} | tool seldom"
        self.check({"seldom": (command, "UNSTABLE")})

    def test_endings_and_places(self):
        pick = "echo {} | tool pick".format
        self.check(
            {
                "signal": ("not --crash tool raise", "DIVERGED"),
                "fault": ("not --crash tool fault", "PASS"),
                "exchanged": (f"{pick(1)} && {pick(1 << 24)}", "DIVERGED"),
                "pipeline": (
                    "echo 1 | sh -c 'sleep 0.$(($$ % 3)); tool add' | tool add",
                    "PASS",
                ),
                "beside-random": ("tool random '5 6' '6 5'", "DIVERGED"),
            }
        )

    def test_noise_without_its_source_is_a_value(self):
        self.check(
            {
                "time": (
                    "tool complain ' %%d.0000 (100.0%%%%)' --mlir-timing",
                    "DIVERGED",
                ),
                "thread": ("tool print '[thread %%d]'", "DIVERGED"),
                "address": ("tool print 'base@ = 0x%%x rank = 1'", "DIVERGED"),
                "dump": ("tool complain 'PLEASE submit a bug report %%d'", "DIVERGED"),
            }
        )
