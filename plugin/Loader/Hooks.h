//===- Hooks.h - Attaches the hooks to a tool's contexts --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_LOADER_HOOKS_H
#define ENDIAN_LOADER_HOOKS_H

#include "llvm/ADT/bit.h"

namespace mlir {
class Dialect;
class DialectRegistry;

namespace endian {

/// The byte order in which a kind of data is read and written.
struct FileOrders {
  llvm::endianness input = llvm::endianness::little;
  llvm::endianness output = llvm::endianness::little;

  /// Whether stock MLIR, which converts nothing, is right as it is.
  bool areNative() const {
    return input == llvm::endianness::native && output == input;
  }
};

/// Converts the dense elements and dense arrays of bytecode.
void attachBytecodeHook(Dialect &dialect, FileOrders orders);

/// Converts the resource blobs of `dialect`, if it has any.
void attachResourceHook(Dialect &dialect, FileOrders orders);

/// Registers the options, repairs literals, and makes each context that is
/// given `registry` attach the hooks above. With the options left alone, all of
/// it does nothing on a little-endian host.
void registerHooks(DialectRegistry &registry);

} // namespace endian
} // namespace mlir

#endif // ENDIAN_LOADER_HOOKS_H
