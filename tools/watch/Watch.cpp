//===- Watch.cpp - Logs what a test's processes load, read and write ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The harness preloads this library. It appends a line for each event to the
// file $MLIR_ENDIAN_WATCH: a letter, the process's number and a path.
// $MLIR_ENDIAN_WATCH_KINDS has the letters that are wanted, which
// utils/mlir_endian/watch.py explains.
//
//===----------------------------------------------------------------------===//

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <link.h>
#include <linux/fcntl.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

static long readLink(const char *link, char *target) {
  long size = syscall(SYS_readlinkat, AT_FDCWD, link, target, PATH_MAX - 1);
  target[size < 0 ? 0 : size] = 0;
  return size;
}

/// A warm worker is replaced when a variable changes that `getenv` gave out
/// before `main`, and ours change with each command.
static const char *lookUp(const char *name) {
  size_t size = strlen(name);
  for (char **entry = environ; entry && *entry; ++entry)
    if (!strncmp(*entry, name, size) && (*entry)[size] == '=')
      return *entry + size + 1;
  return nullptr;
}

/// Logs `path`, which may be relative to the open `folder`.
static void note(char kind, const char *path, int folder = AT_FDCWD) {
  const char *log = lookUp("MLIR_ENDIAN_WATCH");
  const char *kinds = lookUp("MLIR_ENDIAN_WATCH_KINDS");
  if (!path || !*path || !log || !kinds || !strchr(kinds, kind))
    return;
  int error = errno;
  char base[PATH_MAX] = "", line[2 * PATH_MAX];
  // A program's bare name is looked up on PATH, and not in a folder.
  if (*path != '/' && (kind != 'x' || strchr(path, '/'))) {
    snprintf(line, sizeof(line), "/proc/self/fd/%d", folder);
    readLink(folder == AT_FDCWD ? "/proc/self/cwd" : line, base);
  }
  int size = snprintf(line, sizeof(line), "%c %d %s%s%s\n", kind, getpid(),
                      base, *base ? "/" : "", path);
  long file = syscall(SYS_openat, AT_FDCWD, log,
                      O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  if (file >= 0 && size < static_cast<int>(sizeof(line)))
    syscall(SYS_write, file, line, size);
  syscall(SYS_close, file);
  errno = error;
}

/// What an emulated program starts runs on the host, and needs the host's copy
/// of this library.
static void restoreHostPreload() {
  const char *host = lookUp("MLIR_ENDIAN_HOST_PRELOAD");
  const char *current = lookUp("LD_PRELOAD");
  if (host && current && !strstr(current, host))
    setenv("LD_PRELOAD", host, /*replace=*/true);
}

[[gnu::constructor]] static void noteProgram() {
  restoreHostPreload();
  // There is no loader's address if the loader is itself the command.
  char program[PATH_MAX];
  if (getauxval(AT_BASE) && readLink("/proc/self/exe", program) > 0)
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

/// Every library calls the profiler's hook as it is opened. Wrapping dlopen
/// would change whose run path is searched.
extern "C" void noteLibrary() __asm__("__gmon_start__");
void noteLibrary() {
  Dl_info caller;
  if (dladdr(__builtin_return_address(0), &caller) && caller.dli_fname &&
      strstr(caller.dli_fname, ".so"))
    note('l', caller.dli_fname);
}

namespace {
/// An argument or the result of a wrapped function, all of which fit registers.
union Word {
  long number;
  const char *text;
};
} // namespace

static void noteOpen(Word path, Word flags, int folder = AT_FDCWD) {
  if ((flags.number & O_ACCMODE) != O_WRONLY)
    note('r', path.text, folder);
  if ((flags.number & O_ACCMODE) != O_RDONLY)
    note('w', path.text, folder);
}

static void noteStream(Word path, Word mode) {
  bool isBoth = strchr(mode.text, '+');
  noteOpen(path, {isBoth ? O_RDWR : *mode.text == 'r' ? O_RDONLY : O_WRONLY});
}

static void noteStart(Word program) {
  restoreHostPreload();
  note('x', program.text);
}

static int folderOf(Word word) { return static_cast<int>(word.number); }

/// Defines the C function NAME, which runs EVENT and then the real one.
#define WATCH(NAME, EVENT)                                                     \
  extern "C" long watch_##NAME(long, long, long, long, long,                   \
                               long) __asm__(#NAME);                           \
  long watch_##NAME(long first, long second, long third, long fourth,          \
                    long fifth, long sixth) {                                  \
    static decltype(&watch_##NAME) real;                                       \
    if (!real)                                                                 \
      real = reinterpret_cast<decltype(real)>(dlsym(RTLD_NEXT, #NAME));        \
    [[maybe_unused]] Word a = {first}, b = {second}, c = {third},              \
                          d = {fourth};                                        \
    (EVENT);                                                                   \
    return real(first, second, third, fourth, fifth, sixth);                   \
  }

WATCH(open, noteOpen(a, b))
WATCH(open64, noteOpen(a, b))
WATCH(__open_2, noteOpen(a, b))
WATCH(__open64_2, noteOpen(a, b))
WATCH(openat, noteOpen(b, c, folderOf(a)))
WATCH(openat64, noteOpen(b, c, folderOf(a)))
WATCH(__openat_2, noteOpen(b, c, folderOf(a)))
WATCH(__openat64_2, noteOpen(b, c, folderOf(a)))
WATCH(fopen, noteStream(a, b))
WATCH(fopen64, noteStream(a, b))
WATCH(freopen, noteStream(a, b))
WATCH(freopen64, noteStream(a, b))
WATCH(opendir, note('r', a.text))

WATCH(creat, note('w', a.text))
WATCH(creat64, note('w', a.text))
WATCH(rename, note('w', b.text))
WATCH(renameat, note('w', d.text, folderOf(c)))
WATCH(renameat2, note('w', d.text, folderOf(c)))

WATCH(mkdir, note('c', a.text))
WATCH(mkdirat, note('c', b.text, folderOf(a)))
WATCH(remove, note('c', a.text))
WATCH(unlink, note('c', a.text))
WATCH(unlinkat, note('c', b.text, folderOf(a)))

WATCH(access, note('s', a.text))
WATCH(euidaccess, note('s', a.text))
WATCH(faccessat, note('s', b.text, folderOf(a)))
WATCH(stat, note('s', a.text))
WATCH(stat64, note('s', a.text))
WATCH(lstat, note('s', a.text))
WATCH(lstat64, note('s', a.text))
WATCH(fstatat, note('s', b.text, folderOf(a)))
WATCH(fstatat64, note('s', b.text, folderOf(a)))
WATCH(statx, note('s', b.text, folderOf(a)))
WATCH(readlink, note('s', a.text))

WATCH(execv, noteStart(a))
WATCH(execve, noteStart(a))
WATCH(execvp, noteStart(a))
WATCH(posix_spawn, noteStart(b))
WATCH(posix_spawnp, noteStart(b))
WATCH(popen, restoreHostPreload())
WATCH(system, restoreHostPreload())
