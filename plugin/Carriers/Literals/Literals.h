//===- Literals.h - Repairs builtin dense literals --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// On a big-endian host, MLIR's conversion for hex literals handles only one
// element of any width but 2, 4 and 8 bytes, and overruns the buffer of a
// splat. MLIR 19 also writes a tf32 as 3 bytes and reads it as 4. Replacing the
// faulty functions mends every parser, printer and pass at once, and leaves
// the text, its locations and its diagnostics to MLIR.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_CARRIERS_LITERALS_LITERALS_H
#define ENDIAN_CARRIERS_LITERALS_LITERALS_H

#include "mlir/Support/LLVM.h"
#include "llvm/Support/Error.h"

namespace mlir {
class Operation;
class Type;

namespace endian {

/// Replaces the faulty functions in this process, and proves that it worked.
llvm::Error repairLiterals();

/// For when that failed for `reason`: emits an error for each constant under
/// `root` that may have been misread or could be misprinted.
LogicalResult refuseFaultyLiterals(Operation *root, StringRef reason);

/// Whether `elementType` is tf32 or a complex number of them.
bool isTF32Based(Type elementType);

} // namespace endian
} // namespace mlir

#endif // ENDIAN_CARRIERS_LITERALS_LITERALS_H
