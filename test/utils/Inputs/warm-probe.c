// A stand-in tool for test_warm.py. It prints what it finds of its process,
// then spoils all of that, and ends in the way that its first argument names.

#define _GNU_SOURCE
#include <dirent.h>
#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

// The harness takes a program with these for one that has MLIR and the repairs.
const char marks[] = "builtin.module builtin.unrealized_conversion_cast "
                     "mlir-endian is linked into this tool";

int libraryVersion(void);

static const volatile char *constant = "constant";
static int counter;
static __thread int perThread;
static char *small, *large;
static const char *atStart;

static void *sleepOn(void *none) {
  pause();
  return none;
}

static void startThread(void *(*function)(void *)) {
  pthread_t thread;
  pthread_create(&thread, NULL, function, NULL);
}

static void *leave(void *none) { exit(6); }
static void leaveOnSignal(int number) { exit(7); }
static int is(const char *a, const char *b) { return a && !strcmp(a, b); }

__attribute__((constructor)) static void start(void) {
  small = strdup("small");
  large = strcpy(malloc(1 << 20), "large");
  atStart = getenv("AT_START");
  if (is(atStart, "thread"))
    startThread(sleepOn);
  if (is(atStart, "print"))
    fputs("hello\n", stderr);
  if (is(atStart, "open"))
    fopen("/dev/null", "r");
  if (is(atStart, "setenv"))
    setenv("ADDED", "1", 1);
}

__attribute__((destructor)) static void finish(void) { puts("destructor"); }

static void report(char **argv) {
  printf("%d %d %s %s %c %d %u\n", counter, perThread, small, large, *constant,
         fegetround(), alarm(0));
  printf("library %d, at start %s\n", libraryVersion(), atStart ?: "nothing");
  for (; *argv; ++argv)
    printf("argument %s\n", *argv);
  for (char **entry = environ; *entry; ++entry)
    printf("variable %s\n", *entry);
  printf("in %s, umask %o\n", get_current_dir_name(), umask(0777));
  DIR *descriptors = opendir("/proc/self/fd");
  struct stat status;
  for (struct dirent *entry; (entry = readdir(descriptors));)
    if (!fstatat(dirfd(descriptors), entry->d_name, &status, 0))
      printf("file %s: %ld\n", entry->d_name,
             S_ISREG(status.st_mode) ? (long)status.st_size : -1);
  sigset_t blocked, pending;
  sigprocmask(SIG_BLOCK, NULL, &blocked);
  sigpending(&pending);
  for (int number = 1; number != 32; ++number) {
    struct sigaction action;
    sigaction(number, NULL, &action);
    printf("%d%d%ld ", sigismember(&blocked, number),
           sigismember(&pending, number), (long)action.sa_handler);
  }
  struct rlimit limit;
  getrlimit(RLIMIT_NOFILE, &limit);
  printf("\nlimit %ld\n", (long)limit.rlim_cur);
}

static void spoil(void) {
  counter = perThread = *small = 1;
  free(large);
  for (int i = 0; i != 100; ++i)
    memset(malloc(i << 12), 1, i << 12);
  void *page = (void *)((size_t)constant & -(size_t)getpagesize());
  mprotect(page, 1, PROT_READ | PROT_WRITE | PROT_EXEC);
  *(volatile char *)constant = '!';
  mprotect(page, 1, PROT_READ | PROT_EXEC);
  fesetround(FE_UPWARD);
  alarm(1000);
  setenv("SPOILT", "1", 1);
  sigset_t one;
  sigemptyset(&one);
  sigaddset(&one, SIGUSR2);
  sigprocmask(SIG_BLOCK, &one, NULL);
  raise(SIGUSR2);
  stack_t stack = {malloc(1 << 16), 0, 1 << 16};
  sigaltstack(&stack, NULL);
  struct sigaction action = {.sa_handler = leaveOnSignal,
                             .sa_flags = SA_ONSTACK};
  sigaction(SIGUSR1, &action, NULL);
}

int main(int argc, char **argv) {
  const char *end = argv[1];
  if (is(end, "pid"))
    return printf("%d\n", getpid()) < 0;
  report(argv);
  spoil();
  if (is(end, "abort"))
    abort();
  if (is(end, "_exit"))
    _exit(4);
  if (is(end, "handler"))
    raise(SIGUSR1);
  if (is(end, "thread"))
    startThread(sleepOn);
  if (is(end, "exit-in-thread"))
    startThread(leave), pause();
  if (is(end, "child") && !fflush(stdout) && !fork())
    fclose(stdout), exit(0);
  if (is(end, "limit"))
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){50, 50});
  if (is(end, "close"))
    fflush(stdout), closefrom(0);
  return 3;
}
