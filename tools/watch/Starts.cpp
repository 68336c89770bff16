//===- Starts.cpp - Has the recorder start what a process starts ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Log.h"
#include "Overlay.h"

#include <alloca.h>
#include <climits>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace mlir::endian::watch;

static constexpr char preloadName[] = "LD_PRELOAD=";

static size_t countWords(char *const *words) {
  size_t count = 0;
  while (words && words[count])
    ++count;
  return count;
}

/// Calls `start` with `given`, to which is added what keeps a child watched. So
/// neither `env -i` nor a test's own LD_PRELOAD hides one. What an emulated
/// program starts runs on this machine, and needs this machine's library.
template <typename Start>
static auto withWatch(char *const *given, Start start) {
  const char *setting = findEntry(given, watchName);
  bool hasSetting = setting;
  setting = hasSetting ? setting : getSetting();
  const char *library = setting ? strchr(setting, ' ') : nullptr;
  if (!library)
    return start(given);

  // A child of vfork must not allocate.
  char *old = findEntry(given, preloadName);
  const char *list = old ? old + strlen(preloadName) : "";
  char *preload = static_cast<char *>(alloca(strlen(setting) + strlen(list)));
  char *end = stpcpy(preload, preloadName);
  end = stpncpy(end, library + 1, strcspn(library + 1, " "));
  for (size_t size; *list; list += size + !!list[size])
    if ((size = strcspn(list, ": ")) &&
        !memmem(list, size, "EndianWatch.so", strlen("EndianWatch.so")))
      end = stpncpy(stpcpy(end, ":"), list, size);
  *end = 0;
  if (hasSetting && old && !strcmp(old, preload))
    return start(given);

  size_t count = countWords(given);
  auto **entries = static_cast<char **>(alloca((count + 3) * sizeof(char *)));
  char **next = entries;
  for (size_t i = 0; i != count; ++i)
    if (given[i] != old)
      *next++ = given[i];
  *next++ = preload;
  if (!hasSetting)
    *next++ = const_cast<char *>(setting);
  *next = nullptr;
  return start(entries);
}

template <typename Result, typename... Arguments>
static Result callReal(const char *name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(
      arguments...);
}

static bool isExecutable(const char *path) {
  return !syscall(SYS_faccessat, AT_FDCWD, path, X_OK);
}

/// Whether `path` is an ELF file or a script. Any other is left to the kernel,
/// so that the caller gets the error that it expects.
static bool isProgram(const char *path) {
  if (!isExecutable(path))
    return false;
  char start[4] = {};
  long file =
      syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  syscall(SYS_read, file, start, sizeof(start));
  syscall(SYS_close, file);
  return !memcmp(start, "\177ELF", 4) || !memcmp(start, "#!", 2);
}

/// Writes to `path` the file that the C library would run for `program`.
static bool findProgram(const char *program, bool searches, char *path) {
  // This would mean another file to the recorder.
  if (!strncmp(program, "/proc/self/", strlen("/proc/self/")))
    return readLink(program, path) && isProgram(path);
  if (!searches || strchr(program, '/')) {
    char copy[PATH_MAX];
    const char *file = redirect(program, AT_FDCWD, Use::Read, copy);
    return snprintf(path, PATH_MAX, "%s", file) < PATH_MAX && isProgram(path);
  }
  const char *entry = findEntry(environ, "PATH=");
  const char *list = entry ? entry + strlen("PATH=") : "/bin:/usr/bin";
  for (int size;; list += size + 1) {
    size = static_cast<int>(strcspn(list, ":"));
    snprintf(path, PATH_MAX, "%.*s%s/%s", size, list, size ? "" : ".", program);
    if (isExecutable(path))
      return isProgram(path);
    if (!list[size])
      return false;
  }
}

/// Calls `start` with the program, words and environment that have the recorder
/// start `program`, since it alone knows what belongs to the platform.
template <typename Start>
static int handOver(const char *program, bool searches, char *const *words,
                    char *const *given, Start start) {
  return withWatch(given, [&](char *const *entries) {
    char side[PATH_MAX], recorder[PATH_MAX + 16], path[PATH_MAX];
    const char *word = findEntry(entries, watchName);
    for (int skipped = 0; word && skipped != 2; ++skipped)
      word = strchr(word + 1, ' ');
    size_t count = countWords(words);
    if (!word || !count || !findProgram(program, searches, path))
      return start(program, words, entries);
    int size = static_cast<int>(strcspn(word + 1, " "));
    snprintf(side, sizeof(side), "%.*s/", size, word + 1);
    // What lies beside the recorder needs no help: launchers, FileCheck.
    if (!strncmp(path, side, strlen(side)))
      return start(program, words, entries);

    snprintf(recorder, sizeof(recorder), "%srecorder", side);
    char *first[] = {recorder, const_cast<char *>("--start"), side, path};
    size_t rest = (count + 1) * sizeof(char *);
    auto **all = static_cast<char **>(alloca(sizeof(first) + rest));
    memcpy(mempcpy(all, first, sizeof(first)), words, rest);
    return start(recorder, all, entries);
  });
}

static int execute(const char *name, const char *program, char *const *words,
                   char *const *given) {
  note('x', program);
  int result = handOver(
      program, !strcmp(name, "execvpe"), words, given,
      [&](auto... arguments) { return callReal<int>(name, arguments...); });
  note('f', program);
  return result;
}

static int executeList(const char *name, const char *program, const char *first,
                       va_list rest, bool hasEnvironment = false) {
  va_list counted;
  va_copy(counted, rest);
  size_t count = 1;
  for (const char *word = first; word; word = va_arg(counted, char *))
    ++count;
  va_end(counted);
  auto **words = static_cast<char **>(alloca(count * sizeof(char *)));
  for (size_t i = 0; i != count; ++i)
    words[i] = i ? va_arg(rest, char *) : const_cast<char *>(first);
  return execute(name, program, words,
                 hasEnvironment ? va_arg(rest, char **) : environ);
}

static int spawn(const char *name, int *child, const char *program,
                 void *actions, void *options, char *const *words,
                 char *const *given) {
  int process = 0;
  int error = handOver(program, !strcmp(name, "posix_spawnp"), words, given,
                       [&](const char *path, auto... lists) {
                         return callReal<int>(name, &process, path, actions,
                                              options, lists...);
                       });
  note('x', program, AT_FDCWD, error ? 0 : process);
  if (error)
    note('f', program);
  else if (child)
    *child = process;
  return error;
}

template <typename Result, typename... Arguments>
static Result callShell(const char *name, Arguments... arguments) {
  return withWatch(environ, [&](char *const *entries) {
    char **own = environ;
    environ = const_cast<char **>(entries);
    Result result = callReal<Result>(name, arguments...);
    if (environ == entries)
      environ = own;
    return result;
  });
}

REPLACE(int, execv, const char *program, char **words) {
  return execute("execve", program, words, environ);
}
REPLACE(int, execvp, const char *program, char **words) {
  return execute("execvpe", program, words, environ);
}
REPLACE(int, execve, const char *program, char **words, char **given) {
  return execute("execve", program, words, given);
}
REPLACE(int, execvpe, const char *program, char **words, char **given) {
  return execute("execvpe", program, words, given);
}
REPLACE(int, fexecve, int file, char **words, char **given) {
  char link[32], path[PATH_MAX];
  snprintf(link, sizeof(link), "/proc/self/fd/%d", file);
  if (findProgram(link, /*searches=*/false, path))
    return execute("execve", path, words, given);
  return callReal<int>("fexecve", file, words, given);
}
REPLACE(int, system, const char *line) {
  return callShell<int>("system", line);
}
REPLACE(void *, popen, const char *line, const char *mode) {
  return callShell<void *>("popen", line, mode);
}

#define REPLACE_LIST(NAME, REAL, HAS_ENVIRONMENT)                              \
  REPLACE(int, NAME, const char *program, const char *first, ...) {            \
    va_list rest;                                                              \
    va_start(rest, first);                                                     \
    int result = executeList(REAL, program, first, rest, HAS_ENVIRONMENT);     \
    va_end(rest);                                                              \
    return result;                                                             \
  }
REPLACE_LIST(execl, "execve", false)
REPLACE_LIST(execle, "execve", true)
REPLACE_LIST(execlp, "execvpe", false)

#define REPLACE_SPAWN(NAME)                                                    \
  REPLACE(int, NAME, int *child, const char *program, void *actions,           \
          void *options, char **words, char **given) {                         \
    return spawn(#NAME, child, program, actions, options, words, given);       \
  }
REPLACE_SPAWN(posix_spawn)
REPLACE_SPAWN(posix_spawnp)
