//===- State.cpp - What a test's files are at one moment ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "State.h"

#include <cerrno>
#include <csignal>
#include <ctime>
#include <fcntl.h>
#include <filesystem>
#include <unistd.h>

using namespace mlir::endian;
using namespace mlir::endian::record;
namespace fs = std::filesystem;

long long record::inNanoseconds(const timespec &time) {
  return time.tv_sec * 1'000'000'000LL + time.tv_nsec;
}

std::string record::identifyContent(const struct stat &file) {
  return std::to_string(file.st_ino) + '-' + std::to_string(file.st_size) +
         '-' + std::to_string(inNanoseconds(file.st_ctim));
}

void State::addTree(const std::string &path) {
  struct stat file;
  if (lstat(path.c_str(), &file))
    return;
  files[path] = file;
  std::error_code error;
  if (S_ISDIR(file.st_mode))
    for (fs::directory_iterator each(path, error), end; !error && each != end;
         each.increment(error))
      addTree(each->path());
}

void State::addFile(const std::string &path) {
  struct stat file;
  if (!lstat(path.c_str(), &file) && !S_ISDIR(file.st_mode))
    files[path] = file;
}

bool State::agreesWith(const State &other, const std::string &path) const {
  auto ours = files.find(path), theirs = other.files.find(path);
  return ours != files.end() && theirs != other.files.end() &&
         identifyContent(ours->second) == identifyContent(theirs->second);
}

void State::awaitTick() const {
#ifdef CLOCK_REALTIME_COARSE
  long long newest = 0;
  for (const auto &[path, file] : files)
    if (S_ISFIFO(file.st_mode) || (S_ISREG(file.st_mode) && file.st_size))
      newest = std::max(newest, inNanoseconds(file.st_ctim));
  // The limit is for a file server whose clock is ahead.
  timespec now;
  for (int tries = 0; tries != 100; ++tries) {
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    if (inNanoseconds(now) > newest)
      break;
    usleep(250);
  }
#endif
}

/// Linux grants a lease only on a file that no process has open for writing.
static bool isBeingWritten([[maybe_unused]] const std::string &path) {
  bool isRefused = false;
#ifdef F_SETLEASE
  auto handler = std::signal(SIGIO, SIG_IGN);
  int file = open(path.c_str(), O_RDONLY | O_NONBLOCK);
  isRefused = fcntl(file, F_SETLEASE, F_RDLCK) && errno == EAGAIN;
  close(file);
  std::signal(SIGIO, handler);
#endif
  return isRefused;
}

static std::string saveVersion(const std::string &path, const struct stat &file,
                               const std::string &store) {
  std::error_code error;
  if (S_ISDIR(file.st_mode))
    return "folder:";
  std::string name = identifyContent(file), copy = store + '/' + name;
  if (S_ISLNK(file.st_mode)) {
    fs::copy_symlink(path, copy, error);
    return "link:" + name;
  }
  if (!S_ISREG(file.st_mode))
    return "pipe:" + name;
  // Another recorder may be copying it too.
  std::string draft = copy + '.' + std::to_string(getpid());
  if (access(copy.c_str(), F_OK) && fs::copy_file(path, draft, error))
    std::rename(draft.c_str(), copy.c_str());
  // A writer may have finished, or removed the file, since it was listed.
  struct stat now;
  if (!isBeingWritten(path) && !lstat(path.c_str(), &now) &&
      identifyContent(now) == name)
    return "file:" + name;
  bool hasContent = file.st_size && !access(copy.c_str(), F_OK);
  return (hasContent ? "busy:" : "opened:") + name;
}

void State::save(const char *tag, const std::string &store,
                 Fields &record) const {
  for (const auto &[path, file] : files)
    record.add(tag, saveVersion(path, file, store) + ' ' + path);
}
