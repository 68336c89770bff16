//===- Log.h - Logs what a test's processes do ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The harness preloads this library. $MLIR_ENDIAN_WATCH has four words: the
// kinds of event that are wanted, this machine's copy of the library, the
// folder of the recorder that starts programs, and the log. Each event adds a
// line to that: its kind, a process's number and a path.
// utils/mlir_endian/execution/watch.py explains the kinds.
//
// No list of calls is complete, so an event may raise a doubt about a test, but
// is never the reason for a pass.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_WATCH_LOG_H
#define ENDIAN_WATCH_LOG_H

#include <linux/fcntl.h>

#pragma GCC visibility push(hidden)
namespace mlir::endian::watch {

inline constexpr char watchName[] = "MLIR_ENDIAN_WATCH=";
inline constexpr char clockName[] = "MLIR_ENDIAN_CLOCK=";

/// The entry that starts with `name`. A warm worker is replaced when a variable
/// changes that `getenv` gave out before `main`, and ours do with each command.
char *findEntry(char *const *entries, const char *name);

/// `target` holds PATH_MAX bytes, and is left empty if `link` is no link.
bool readLink(const char *link, char *target);

/// The function that ours of this name stands in front of.
void *findReal(const char *name);

/// The entry of $MLIR_ENDIAN_WATCH that this command was started with.
const char *getSetting();

/// Logs `path`, which may be relative to the open `folder`, as an event of
/// `process` or else of this one.
void note(char kind, const char *path, int folder = AT_FDCWD, int process = 0);

} // namespace mlir::endian::watch
#pragma GCC visibility pop

/// Defines the C function NAME, whatever the C library's headers declare.
#define REPLACE(RESULT, NAME, ...)                                             \
  extern "C" RESULT watch_##NAME(__VA_ARGS__) __asm__(#NAME);                  \
  RESULT watch_##NAME(__VA_ARGS__)

#endif // ENDIAN_WATCH_LOG_H
