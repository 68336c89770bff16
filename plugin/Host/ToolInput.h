//===- ToolInput.h - Lets a tool read other formats -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Replaces the overload of `parseSourceFile` that takes a shared `SourceMgr`,
// through which `mlir-opt` and `mlir-translate` read each chunk of their input
// in MLIR 19 to 23. test/Formats fails as a whole if that stops being so.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_HOST_TOOLINPUT_H
#define ENDIAN_HOST_TOOLINPUT_H

#include "mlir/IR/Block.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace mlir::endian::host {

/// Appends the IR of `chunk`, which starts `offset` bytes into its file, to
/// `block`. Gives nothing if MLIR is to parse it. Bytecode never gets here.
using InputHook = std::optional<LogicalResult> (*)(llvm::MemoryBufferRef chunk,
                                                   size_t offset, Block *block,
                                                   MLIRContext *context);

/// Installs `hook`, and proves that it is called. Call it once.
llvm::Error hookToolInput(InputHook hook);

} // namespace mlir::endian::host

#endif // ENDIAN_HOST_TOOLINPUT_H
