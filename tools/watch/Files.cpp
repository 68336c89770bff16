//===- Files.cpp - Logs what a process reads and writes -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Log.h"
#include "Overlay.h"

#include <climits>
#include <cstring>
#include <dlfcn.h>

using namespace mlir::endian::watch;

namespace {
/// An argument or the result of a wrapped function, all of which fit registers.
union Word {
  long number;
  const char *text;
};

constexpr Word here = {AT_FDCWD};

/// Logs the paths of one call, and holds those that the overlay puts instead.
class Call {
public:
  void use(Use use, Word &path, Word folder = here) {
    path.text = redirect(path.text, static_cast<int>(folder.number), use,
                         buffers[used++]);
  }

  void log(char kind, Use how, Word &path, Word folder = here) {
    use(how, path, folder);
    note(kind, path.text, static_cast<int>(folder.number));
  }

  void probe(Word &path, Word folder = here) {
    log('s', Use::Read, path, folder);
  }

  /// The answer must not name the overlay.
  void resolve(Word path) { note('s', path.text); }

  void open(Word &path, Word flags, Word folder = here) {
    long access = flags.number & O_ACCMODE;
    if (access != O_WRONLY)
      log('r', flags.number & O_CREAT ? Use::Write : Use::Read, path, folder);
    if (access != O_RDONLY)
      log('w', Use::Write, path, folder);
  }

  void openStream(Word &path, Word mode) {
    bool isBoth = strchr(mode.text, '+');
    open(path, {isBoth ? O_RDWR : *mode.text == 'r' ? O_RDONLY : O_WRONLY});
  }

  void rename(Word &from, Word &to, Word source = here, Word target = here) {
    use(Use::Name, from, source);
    log('w', Use::Name, to, target);
  }

  /// Writing to the new name would change the old file too.
  void link(Word &from, Word &to, Word source = here, Word target = here) {
    use(Use::Write, from, source);
    use(Use::Name, to, target);
  }

private:
  char buffers[2][PATH_MAX];
  int used = 0;
};
} // namespace

/// Defines the C function NAME, which runs `call.EVENT` and then the real one.
#define WATCH(NAME, EVENT)                                                     \
  REPLACE(long, NAME, long first, long second, long third, long fourth,        \
          long fifth, long sixth) {                                            \
    static decltype(&watch_##NAME) real;                                       \
    if (!real)                                                                 \
      real = reinterpret_cast<decltype(real)>(findReal(#NAME));                \
    Word a = {first}, b = {second}, c = {third}, d = {fourth};                 \
    Call call;                                                                 \
    call.EVENT;                                                                \
    return real(a.number, b.number, c.number, d.number, fifth, sixth);         \
  }

WATCH(open, open(a, b))
WATCH(open64, open(a, b))
WATCH(__open_2, open(a, b))
WATCH(__open64_2, open(a, b))
WATCH(openat, open(b, c, a))
WATCH(openat64, open(b, c, a))
WATCH(__openat_2, open(b, c, a))
WATCH(__openat64_2, open(b, c, a))
WATCH(fopen, openStream(a, b))
WATCH(fopen64, openStream(a, b))
WATCH(freopen, openStream(a, b))
WATCH(freopen64, openStream(a, b))
WATCH(posix_spawn_file_actions_addopen, open(c, d))
WATCH(opendir, log('r', Use::Read, a))

WATCH(creat, log('w', Use::Write, a))
WATCH(creat64, log('w', Use::Write, a))
WATCH(rename, rename(a, b))
WATCH(renameat, rename(b, d, a, c))
WATCH(renameat2, rename(b, d, a, c))

WATCH(mkdir, log('c', Use::Name, a))
WATCH(mkdirat, log('c', Use::Name, b, a))
WATCH(remove, log('c', Use::Name, a))
WATCH(unlink, log('c', Use::Name, a))
WATCH(unlinkat, log('c', Use::Name, b, a))

WATCH(access, probe(a))
WATCH(euidaccess, probe(a))
WATCH(faccessat, probe(b, a))
WATCH(stat, probe(a))
WATCH(stat64, probe(a))
WATCH(lstat, probe(a))
WATCH(lstat64, probe(a))
WATCH(fstatat, probe(b, a))
WATCH(fstatat64, probe(b, a))
WATCH(statx, probe(b, a))
WATCH(readlink, probe(a))
WATCH(readlinkat, probe(b, a))

// After these, a process knows a path only by where its links led.
WATCH(chdir, probe(a))
WATCH(posix_spawn_file_actions_addchdir_np, probe(b))
WATCH(realpath, resolve(a))
WATCH(__realpath_chk, resolve(a))
WATCH(canonicalize_file_name, resolve(a))

// These matter only to the overlay.
WATCH(chmod, use(Use::Write, a))
WATCH(fchmodat, use(Use::Write, b, a))
WATCH(chown, use(Use::Write, a))
WATCH(fchownat, use(Use::Write, b, a))
WATCH(truncate, use(Use::Write, a))
WATCH(truncate64, use(Use::Write, a))
WATCH(utime, use(Use::Write, a))
WATCH(utimes, use(Use::Write, a))
WATCH(utimensat, use(Use::Write, b, a))
WATCH(link, link(a, b))
WATCH(linkat, link(b, d, a, c))
WATCH(symlink, use(Use::Name, b))
WATCH(symlinkat, use(Use::Name, c, b))
WATCH(mkfifo, use(Use::Name, a))
WATCH(rmdir, use(Use::Name, a))

/// Defines a function that fills in the end of a name, and makes that file.
#define WATCH_TEMPORARY(NAME)                                                  \
  REPLACE(int, NAME, char *name, int second, int third) {                      \
    auto real =                                                                \
        reinterpret_cast<decltype(&watch_##NAME)>(dlsym(RTLD_NEXT, #NAME));    \
    char copy[PATH_MAX];                                                       \
    if (redirect(name, AT_FDCWD, Use::Name, copy) != copy)                     \
      return real(name, second, third);                                        \
    int file = real(copy, second, third);                                      \
    char *slash = strrchr(name, '/');                                          \
    stpcpy(slash ? slash + 1 : name, strrchr(copy, '/') + 1);                  \
    return file;                                                               \
  }
WATCH_TEMPORARY(mkstemp)
WATCH_TEMPORARY(mkstemp64)
WATCH_TEMPORARY(mkstemps)
WATCH_TEMPORARY(mkstemps64)
WATCH_TEMPORARY(mkostemp)
WATCH_TEMPORARY(mkostemp64)
