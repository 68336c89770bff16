//===- Log.cpp - The log, and what a process loads ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Log.h"

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace mlir::endian;
using namespace mlir::endian::watch;

bool watch::readLink(const char *link, char *target) {
  long size = syscall(SYS_readlinkat, AT_FDCWD, link, target, PATH_MAX - 1);
  target[size < 0 ? 0 : size] = 0;
  return size > 0;
}

char *watch::findEntry(char *const *entries, const char *name) {
  for (; entries && *entries; ++entries)
    if (!strncmp(*entries, name, strlen(name)))
      return *entries;
  return nullptr;
}

void *watch::findReal(const char *name) {
  // Before glibc 2.36, dlsym gives the obsolete versions of these.
  void *current = nullptr;
  if (!strcmp(name, "realpath"))
    current = dlvsym(RTLD_NEXT, name, "GLIBC_2.3");
  if (!strcmp(name, "pthread_cond_timedwait"))
    current = dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2");
  return current ? current : dlsym(RTLD_NEXT, name);
}

static char firstSetting[3 * PATH_MAX];
static bool isWarmWorker;

const char *watch::getSetting() {
  return *firstSetting && !isWarmWorker ? firstSetting
                                        : findEntry(environ, watchName);
}

void watch::note(char kind, const char *path, int folder, int process) {
  const char *setting = getSetting();
  if (!path || !*path || !setting ||
      !memchr(setting, kind, strcspn(setting, " ")) || !strchr(setting, ' '))
    return;
  int error = errno;
  char base[PATH_MAX] = "", line[2 * PATH_MAX];
  // A program's bare name is looked up on PATH, and not in a folder.
  if (*path != '/' && (!strchr("xf", kind) || strchr(path, '/'))) {
    snprintf(line, sizeof(line), "/proc/self/fd/%d", folder);
    readLink(folder == AT_FDCWD ? "/proc/self/cwd" : line, base);
  }
  int size =
      snprintf(line, sizeof(line), "%c %d %s%s%s\n", kind,
               process ? process : getpid(), base, *base ? "/" : "", path);
  long file = syscall(SYS_openat, AT_FDCWD, strrchr(setting, ' ') + 1,
                      O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  if (file >= 0 && size < static_cast<int>(sizeof(line)))
    syscall(SYS_write, file, line, size);
  syscall(SYS_close, file);
  errno = error;
}

static void noteProgram() {
  // There is no loader's address if the loader is itself the command.
  char program[PATH_MAX];
  if (getauxval(AT_BASE) && readLink("/proc/self/exe", program))
    note('p', program);
  else // NOLINTNEXTLINE(performance-no-int-to-ptr)
    note('p', reinterpret_cast<const char *>(getauxval(AT_EXECFN)));
  dl_iterate_phdr(
      [](dl_phdr_info *image, size_t, void *) {
        if (strchr(image->dlpi_name, '/'))
          note('l', image->dlpi_name);
        return 0;
      },
      nullptr);
}

[[gnu::constructor]] static void beginProcess() {
  if (const char *setting = getSetting())
    snprintf(firstSetting, sizeof(firstSetting), "%s", setting);
  isWarmWorker = findEntry(environ, "MLIR_ENDIAN_WARM_SOCKET=");
  noteProgram();
}

/// A warm worker begins once, but ends with each command.
[[gnu::destructor]] static void endProcess() {
  if (isWarmWorker)
    noteProgram();
}

/// Every library calls the profiler's hook as it is opened. Wrapping dlopen
/// would change whose run path is searched.
extern "C" void noteLibrary() __asm__("__gmon_start__");
void noteLibrary() {
  Dl_info caller;
  if (dladdr(__builtin_return_address(0), &caller) && caller.dli_fname &&
      strchr(caller.dli_fname, '/'))
    note('l', caller.dli_fname);
}

/// The sanitizer otherwise insists on being loaded first.
extern "C" const char *getSanitizerOptions() __asm__("__asan_default_options");
const char *getSanitizerOptions() { return "verify_asan_link_order=0"; }
