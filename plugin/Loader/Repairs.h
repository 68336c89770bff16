//===- Repairs.h - Sets up the repairs of a process -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_LOADER_REPAIRS_H
#define ENDIAN_LOADER_REPAIRS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace mlir {
class DialectRegistry;
class MLIRContext;
} // namespace mlir

namespace mlir::endian {

/// Repairs literals, once, and makes each context that is given `registry`
/// convert its carriers. With the options left alone, none of it changes
/// anything on a little-endian host.
void registerRepairs(DialectRegistry &registry);

/// Replaces MLIR's faulty functions in this process, and proves each.
llvm::Error repairHexLiterals(MLIRContext *context);
llvm::Error repairTF32(MLIRContext *context);

/// Tells `mlir-endian doctor`, if it asks, that `repair` is active, or else
/// the `obstacle` to that.
void reportRepair(llvm::StringRef repair, llvm::StringRef obstacle = "");

} // namespace mlir::endian

#endif // ENDIAN_LOADER_REPAIRS_H
