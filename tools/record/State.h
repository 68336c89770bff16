//===- State.h - What a test's files are at one moment ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_RECORD_STATE_H
#define ENDIAN_RECORD_STATE_H

#include "Fields.h"

#include <map>
#include <sys/stat.h>

namespace mlir::endian::record {

long long inNanoseconds(const timespec &time);

/// Differs for each content that a path has had.
std::string identifyContent(const struct stat &file);

/// Some files, each as `lstat` described it.
class State {
public:
  /// Adds `path` and, if it is a folder, all that is below it.
  void addTree(const std::string &path);
  /// Adds `path` unless it is a folder.
  void addFile(const std::string &path);

  /// Whether `other` has the same version of the file at `path`.
  bool agreesWith(const State &other, const std::string &path) const;

  /// Returns once a write to any of the files would change its time, which
  /// moves on only with the ticks of the kernel's clock.
  void awaitTick() const;

  /// Adds the field `tag`, with a version and a path, for each file. A version
  /// names the copy of a file's content, which is put in the folder `store`.
  void save(const char *tag, const std::string &store, Fields &record) const;

  std::map<std::string, struct stat> files;
};

} // namespace mlir::endian::record

#endif // ENDIAN_RECORD_STATE_H
