"""A time is no difference, and hides none."""

import json

from .tool_test import ToolTest

#: Takes 30 ms longer on a big-endian processor, in a way that no clock is told of.
TOOL = r"""
#define _GNU_SOURCE
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>
union { char bytes[4]; int word; } pun = {{1}};
#define IS(name) !strcmp(job, name)

long milli(struct timeval v) { return v.tv_sec * 1000 + v.tv_usec / 1000; }
long now(const char *job) {
  struct timespec s; struct timeval v; struct rusage r; struct tms t;
  if (IS("time")) return time(0) * 1000;
  if (IS("clock")) return clock() / 1000;
  if (IS("times")) return times(&t) * 10;
  if (IS("gettimeofday")) return gettimeofday(&v, 0), milli(v);
  if (IS("getrusage")) return getrusage(RUSAGE_SELF, &r), milli(r.ru_utime);
  return clock_gettime(CLOCK_MONOTONIC, &s), s.tv_sec * 1000 + s.tv_nsec / 1000000;
}
struct timespec soon(clockid_t clock) {
  struct timespec s;
  clock_gettime(clock, &s);
  s.tv_nsec += 50000000, s.tv_sec += s.tv_nsec / 1000000000, s.tv_nsec %= 1000000000;
  return s;
}
void wait_in_every_way(void) {
  static pthread_cond_t condition; static pthread_mutex_t mutex; static sem_t semaphore;
  struct timespec s = soon(CLOCK_REALTIME);
  pthread_mutex_lock(&mutex), pthread_cond_timedwait(&condition, &mutex, &s);
  s = soon(CLOCK_MONOTONIC), sem_clockwait(&semaphore, CLOCK_MONOTONIC, &s);
  s = soon(CLOCK_MONOTONIC), clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &s, 0);
  int zero = 0;
  s = soon(CLOCK_MONOTONIC), syscall(SYS_futex, &zero, FUTEX_WAIT_BITSET, 0, &s, 0, -1);
  for (long end = now("") + 100; now("") < end;) usleep(20000);
}
int print_size(void) {
  long pages = 0;
  return !fscanf(fopen("/proc/self/statm", "r"), "%ld", &pages) ||
         !printf("%ld pages\n", pages);
}
int print_rate(int value) {
  long start = clock();
  for (int i = 0; pun.word != 1 && i != 99; ++i) clock();
  return !printf("%ld us for %d\n", clock() - start, value);
}
int main(int n, char **v) {
  char *job = v[1];
  if (IS("rate")) return print_rate(n > 2 ? pun.word : 1);
  if (IS("only-size")) return print_size();
  long start = now(job);
  long end = syscall(SYS_times, 0) + 3;
  while (pun.word != 1 && syscall(SYS_times, 0) < end)
    for (volatile int i = 0; i < 100000; ++i);
  if (IS("wait")) wait_in_every_way();
  long taken = now(job) - start;
  if (IS("wait") && taken < 300) abort();
  if (IS("watchdog") && taken > 30000) abort();
  if (IS("deadline")) printf("%d\n", taken < 30000 ? pun.word : 0);
  if (IS("warn") && taken > 15) puts("that was slow");
  if (IS("address")) printf("%d ", getpid());
  if (IS("time")) printf("%ld ", start);
  if (IS("size")) print_size();
  printf("took %ld ms, and gave %d\n", taken, n > 2 ? pun.word : 1);
}
"""

CLOCKS = ("time", "clock", "times", "gettimeofday", "getrusage", "clock_gettime")


class ClockTest(ToolTest):
    source = TOOL

    def test_lit(self):
        self.check(
            {
                **{name: (f"tool {name}", "PASS") for name in CLOCKS},
                "in-a-file": ("env -u MLIR_ENDIAN_WATCH tool clock > %t", "PASS"),
                "warn": ("tool warn", "PASS"),
                "wait": ("tool wait", "PASS"),
                "watchdog": ("tool watchdog", "PASS"),
                "address": ("tool address", "UNSTABLE"),
                "size": ("tool size", "UNSTABLE"),
                "only-size": ("tool only-size", "UNSTABLE"),
                "rate": ("tool rate", "UNSTABLE"),
                "beside-a-rate": ("tool rate pun", "DIVERGED"),
                "beside-a-size": ("tool size pun", "DIVERGED"),
                "beside": ("tool clock pun", "DIVERGED"),
                "beside-a-wait": ("tool wait pun", "DIVERGED"),
                "beside-a-watchdog": ("tool watchdog pun", "DIVERGED"),
                "before-a-deadline": ("tool deadline", "DIVERGED"),
            }
        )

    def test_diff(self):
        for words, verdict, status in (
            (["clock"], "same", 0),
            (["deadline"], "different", 1),
        ):
            result = self.endian(
                "diff", "--json", *self.sides, "tool", *words, status=status
            )
            self.assertEqual(json.loads(result.stdout)["verdict"], verdict)
