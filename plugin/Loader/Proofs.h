//===- Proofs.h - Shows that the hooks work on this MLIR --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_LOADER_PROOFS_H
#define ENDIAN_LOADER_PROOFS_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/StringRef.h"

namespace mlir {
class MLIRContext;
} // namespace mlir

namespace mlir::endian {

struct Proof {
  StringRef repair;
  /// Tries it in a context that is attached, with little-endian files.
  bool (*holds)(MLIRContext *);
};

ArrayRef<Proof> getHookProofs();

} // namespace mlir::endian

#endif // ENDIAN_LOADER_PROOFS_H
