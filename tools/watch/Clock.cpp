//===- Clock.cpp - A clock that is the same on every platform -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// If $MLIR_ENDIAN_CLOCK is set, computing takes no time. Each thread's clocks
// start at a fixed time, and advance by that many nanoseconds when it reads
// one. Sleeps and timeouts last as long as ever, and advance them by as much.
//
//===----------------------------------------------------------------------===//

#include "Log.h"

#include <ctime>
#include <linux/futex.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/times.h>
#include <unistd.h>

using namespace mlir::endian::watch;

// A 32-bit program may have either of two layouts for a time.
#ifdef __LP64__

static constexpr long second = 1'000'000'000;

/// In seconds. They are far apart, so a deadline shows which clock it is on.
static constexpr long uptimeStart = 1'000'000, latestUptime = 1'700'000'000,
                      calendarStart = 2'000'000'000;

/// Times are cut off here, so that no sum of them overflows.
static constexpr long longestTime = 100L * 365 * 24 * 3600 * second;

[[gnu::tls_model("initial-exec")]] static thread_local long readings, computed,
    waited;

/// Zero for the real clock. The first call settles it.
static long getStep() {
  static long step = -1;
  if (step < 0) {
    const char *entry = findEntry(environ, clockName);
    long value = 0;
    // The C library's parsers have names that differ among its versions.
    for (const char *c = entry ? entry + sizeof(clockName) - 1 : ""; *c; ++c)
      value = value * 10 + (*c - '0');
    step = value;
  }
  return step;
}

/// Calls the C library's function NAME.
#define CALL_REAL(RESULT, NAME, ...)                                           \
  [](auto... arguments) {                                                      \
    static void *real;                                                         \
    if (!real)                                                                 \
      real = findReal(#NAME);                                                  \
    return reinterpret_cast<RESULT (*)(decltype(arguments)...)>(real)(         \
        arguments...);                                                         \
  }(__VA_ARGS__)

static long inNanoseconds(const timespec &time) {
  return time.tv_sec < longestTime / second
             ? time.tv_sec * second + time.tv_nsec
             : longestTime;
}

static timeval toTimeval(long time) {
  return {time / second, time % second / 1000};
}

static void advance(long &total, long time) {
  if (time > 0 && total < longestTime / 2)
    total += time;
}

static long readClock(clockid_t clock) {
  // A warm worker's first readings may be older than the command's log.
  if (++readings < 16)
    note('k', "/dev/null");
  advance(computed, getStep());
  if (clock < 0 || clock == CLOCK_PROCESS_CPUTIME_ID ||
      clock == CLOCK_THREAD_CPUTIME_ID)
    return computed;
  bool isCalendar = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE ||
                    clock == CLOCK_TAI;
  return (isCalendar ? calendarStart : uptimeStart) * second + computed +
         waited;
}

//===----------------------------------------------------------------------===//
// Reading the time
//===----------------------------------------------------------------------===//

REPLACE(int, clock_gettime, clockid_t clock, timespec *time) {
  int result = CALL_REAL(int, clock_gettime, clock, time);
  if (!result && getStep()) {
    long now = readClock(clock);
    *time = {now / second, now % second};
  }
  return result;
}

REPLACE(int, timespec_get, timespec *time, int base) {
  int result = CALL_REAL(int, timespec_get, time, base);
  if (result == TIME_UTC && getStep())
    watch_clock_gettime(CLOCK_REALTIME, time);
  return result;
}

REPLACE(int, gettimeofday, timeval *time, void *zone) {
  int result = CALL_REAL(int, gettimeofday, time, zone);
  if (time && getStep())
    *time = toTimeval(readClock(CLOCK_REALTIME));
  return result;
}

REPLACE(time_t, time, time_t *copy) {
  if (!getStep())
    return CALL_REAL(time_t, time, copy);
  time_t now = readClock(CLOCK_REALTIME) / second;
  if (copy)
    *copy = now;
  return now;
}

REPLACE(clock_t, clock, void) {
  if (!getStep())
    return CALL_REAL(clock_t, clock, /*unused*/ 0);
  return readClock(CLOCK_PROCESS_CPUTIME_ID) / (second / CLOCKS_PER_SEC);
}

REPLACE(int, getrusage, int who, rusage *usage) {
  int result = CALL_REAL(int, getrusage, who, usage);
  if (!result && getStep())
    usage->ru_utime = usage->ru_stime =
        toTimeval(readClock(CLOCK_PROCESS_CPUTIME_ID));
  return result;
}

REPLACE(clock_t, times, tms *usage) {
  if (!getStep())
    return CALL_REAL(clock_t, times, usage);
  long tick = second / sysconf(_SC_CLK_TCK);
  clock_t used = readClock(CLOCK_PROCESS_CPUTIME_ID) / tick;
  if (usage)
    *usage = {used, used, used, used};
  return readClock(CLOCK_MONOTONIC) / tick;
}

//===----------------------------------------------------------------------===//
// Waiting for a time to pass
//===----------------------------------------------------------------------===//

/// Defines NAME, which has waited for TIME nanoseconds if it returns zero.
#define WAITS_FOR(NAME, TIME, PARAMETERS, ...)                                 \
  REPLACE(int, NAME, PARAMETERS) {                                             \
    long time = getStep() ? (TIME) : 0;                                        \
    int result = CALL_REAL(int, NAME, __VA_ARGS__);                            \
    if (!result)                                                               \
      advance(waited, time);                                                   \
    return result;                                                             \
  }
#define LIST(...) __VA_ARGS__

WAITS_FOR(sleep, seconds *second, unsigned seconds, seconds)
WAITS_FOR(usleep, micro * 1000L, unsigned micro, micro)
WAITS_FOR(nanosleep, inNanoseconds(*span), LIST(timespec *span, void *left),
          span, left)
WAITS_FOR(poll, milli * 1'000'000L, LIST(void *files, long count, int milli),
          files, count, milli)
WAITS_FOR(select,
          span ? inNanoseconds({span->tv_sec, span->tv_usec * 1000}) : 0,
          LIST(int count, void *in, void *out, void *odd, timeval *span), count,
          in, out, odd, span)

/// Calls `wait` with the time on the real clock that is as far off as
/// `deadline` is on ours.
template <typename Wait>
static auto waitUntil(const timespec *deadline, Wait wait) {
  if (!deadline || !getStep())
    return wait(deadline);
  bool isCalendar = deadline->tv_sec > latestUptime;
  long start = isCalendar ? calendarStart : uptimeStart;
  long span = inNanoseconds({deadline->tv_sec - start, deadline->tv_nsec}) -
              computed - waited;
  auto readRealClock = [&] {
    timespec now;
    CALL_REAL(int, clock_gettime, isCalendar ? CLOCK_REALTIME : CLOCK_MONOTONIC,
              &now);
    return inNanoseconds(now);
  };
  long end = readRealClock() + (span > 0 ? span : 0);
  timespec realDeadline = {end / second, end % second};
  auto result = wait(&realDeadline);
  if (result && readRealClock() >= end)
    advance(waited, span);
  return result;
}

/// Defines NAME, whose last parameter follows PARAMETERS and is a deadline.
#define WAITS_UNTIL(NAME, PARAMETERS, ...)                                     \
  REPLACE(int, NAME, PARAMETERS, const timespec *deadline) {                   \
    return waitUntil(deadline, [&](const timespec *real) {                     \
      return CALL_REAL(int, NAME, __VA_ARGS__, real);                          \
    });                                                                        \
  }

WAITS_UNTIL(pthread_cond_timedwait, LIST(void *a, void *b), a, b)
WAITS_UNTIL(pthread_cond_clockwait, LIST(void *a, void *b, int c), a, b, c)
WAITS_UNTIL(pthread_mutex_timedlock, void *a, a)
WAITS_UNTIL(pthread_mutex_clocklock, LIST(void *a, int b), a, b)
WAITS_UNTIL(sem_timedwait, void *a, a)
WAITS_UNTIL(sem_clockwait, LIST(void *a, int b), a, b)

REPLACE(int, clock_nanosleep, clockid_t clock, int flags, const timespec *time,
        timespec *left) {
  int result;
  auto sleep = [&](const timespec *real) {
    result = CALL_REAL(int, clock_nanosleep, clock, flags, real, left);
    return !result;
  };
  if (flags & TIMER_ABSTIME)
    waitUntil(time, sleep);
  else if (long span = time ? inNanoseconds(*time) : 0; sleep(time))
    advance(waited, span);
  return result;
}

/// std::future waits in this way.
REPLACE(long, syscall, long number, long a, long b, long c,
        const timespec *deadline, long e, long f) {
  auto call = [&](const timespec *real) {
    return CALL_REAL(long, syscall, number, a, b, c, real, e, f);
  };
  bool hasDeadline =
      number == SYS_futex && (int(b) & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET;
  return hasDeadline ? waitUntil(deadline, call) : call(deadline);
}

#endif // __LP64__
