//===- Overlay.h - Leaves the user's files as they are ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// When the kinds in $MLIR_ENDIAN_WATCH include 'o', a process that changes a
// file outside the harness's scratch folder gets a copy of it instead. The copy
// of /a/b is RUN/state/outside/a/b, and later calls of the same run see that.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_WATCH_OVERLAY_H
#define ENDIAN_WATCH_OVERLAY_H

#pragma GCC visibility push(hidden)
namespace mlir::endian::watch {

enum class Use {
  Read,
  /// Changes the file that the path leads to.
  Write,
  /// Makes, moves or removes the name itself, even if that is a link.
  Name
};

/// The path to use in place of `path`, which may be relative to the open
/// `folder`. It is either `path` or `buffer`, which holds PATH_MAX bytes.
const char *redirect(const char *path, int folder, Use use, char *buffer);

} // namespace mlir::endian::watch
#pragma GCC visibility pop

#endif // ENDIAN_WATCH_OVERLAY_H
