//===- Overlay.cpp - Leaves the user's files as they are ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This makes system calls itself, since the C library's functions are wrapped.
//
//===----------------------------------------------------------------------===//

#include "Overlay.h"
#include "Log.h"

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstring>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace mlir::endian;
using namespace mlir::endian::watch;

/// The type and permissions of `path` itself, or 0 if there is no such file.
static mode_t getMode(const char *path) {
  // Unlike the older calls, this has one name and layout on every processor.
  struct statx status;
  long error = syscall(SYS_statx, AT_FDCWD, path, AT_SYMLINK_NOFOLLOW,
                       STATX_TYPE | STATX_MODE, &status);
  return error ? 0 : status.stx_mode;
}

static void removeLastName(char *path) {
  if (char *slash = strrchr(path, '/'))
    *slash = 0;
}

static bool isWithin(const char *path, const char *folder) {
  size_t size = strlen(folder);
  return !strncmp(path, folder, size) && (!path[size] || path[size] == '/');
}

/// Goes along `path` from the folder `real`, in which the root is spelled "".
/// Unlike `realpath`, it goes on where a name does not exist.
static bool resolve(char *real, const char *path, bool followsLast,
                    int linksLeft = 16) {
  if (*path == '/')
    *real = 0;
  while (*(path += strspn(path, "/"))) {
    size_t size = strcspn(path, "/"), end = strlen(real);
    if (end + size + 2 > PATH_MAX)
      return false;
    *stpncpy(stpcpy(real + end, "/"), path, size) = 0;
    path += size;
    char target[PATH_MAX];
    if (!strcmp(real + end, "/.")) {
      real[end] = 0;
    } else if (!strcmp(real + end, "/..")) {
      real[end] = 0;
      removeLastName(real);
    } else if ((*path || followsLast) && !isWithin(real, "/proc") &&
               readLink(real, target)) {
      real[end] = 0;
      if (!linksLeft || !resolve(real, target, true, linksLeft - 1))
        return false;
    }
  }
  return true;
}

static void copyFile(const char *from, const char *to, mode_t mode) {
  long source = syscall(SYS_openat, AT_FDCWD, from, O_RDONLY | O_CLOEXEC);
  long target = syscall(SYS_openat, AT_FDCWD, to,
                        O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  while (syscall(SYS_sendfile, target, source, nullptr, 1L << 30) > 0)
    continue;
  syscall(SYS_close, source);
  syscall(SYS_close, target);
}

/// Makes `copy` like the file whose path is the rest of it, from `real` on.
static void copyUp(char *copy, char *real) {
  for (char *slash = real; (slash = strchr(slash + 1, '/')); *slash = '/') {
    *slash = 0;
    if (S_ISDIR(getMode(real)))
      syscall(SYS_mkdirat, AT_FDCWD, copy, S_IRWXU);
  }
  mode_t mode = getMode(real);
  char target[PATH_MAX];
  if (S_ISDIR(mode))
    syscall(SYS_mkdirat, AT_FDCWD, copy, S_IRWXU);
  else if (S_ISREG(mode))
    copyFile(real, copy, mode);
  else if (readLink(real, target))
    syscall(SYS_symlinkat, target, AT_FDCWD, copy);
}

/// `log` is SCRATCH/SANDBOX/RUN/record/NAME.
static const char *findCopy(const char *log, const char *path, int folder,
                            Use use, char *copy) {
  char real[PATH_MAX], scratch[PATH_MAX];
  snprintf(scratch, sizeof(scratch), "/proc/self/fd/%d", folder);
  readLink(folder == AT_FDCWD ? "/proc/self/cwd" : scratch, real);
  if (!strcmp(real, "/"))
    *real = 0;
  // No file has an empty name, so a call that cannot be made safe fails.
  const char *failure = use == Use::Read ? path : "";
  if (!resolve(real, path, use != Use::Name))
    return failure;

  resolve(scratch, log, true);
  for (int level = 0; level != 4; ++level)
    removeLastName(scratch);
  mode_t mode = getMode(real);
  bool isDevice = mode && !S_ISREG(mode) && !S_ISDIR(mode) && !S_ISLNK(mode);
  if (isWithin(real, scratch) || isWithin(real, "/proc") ||
      (isDevice && use != Use::Name))
    return path;

  snprintf(copy, PATH_MAX, "%s", log);
  removeLastName(copy);
  removeLastName(copy);
  const char overlay[] = "/state/outside";
  if (strlen(copy) + sizeof(overlay) + strlen(real) > PATH_MAX)
    return failure;
  char *rest = stpcpy(copy + strlen(copy), overlay);
  stpcpy(rest, real);
  // The copy of a folder lacks the files that have not been changed.
  if (use == Use::Read)
    return getMode(copy) && !S_ISDIR(mode) ? copy : path;
  if (*rest && !getMode(copy))
    copyUp(copy, rest);
  return copy;
}

/// For the harness, in whose process lit opens the files of a redirection.
extern "C" const char *mlirEndianFindCopy(const char *log, const char *path,
                                          int folder, Use use, char *copy) {
  return findCopy(log, path, folder, use, copy);
}

const char *watch::redirect(const char *path, int folder, Use use,
                            char *buffer) {
  const char *setting = getSetting();
  if (!path || !*path || !setting ||
      !memchr(setting, 'o', strcspn(setting, " ")) || !strchr(setting, ' '))
    return path;
  int error = errno;
  path = findCopy(strrchr(setting, ' ') + 1, path, folder, use, buffer);
  errno = error;
  return path;
}
