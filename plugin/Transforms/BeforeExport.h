//===- BeforeExport.h - Legalizes bitcasts on request -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The rewrite needs the LLVM dialect, so it is in the lowering library. This is
// the part that every tool has, so that one without that library can say so.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_TRANSFORMS_BEFOREEXPORT_H
#define ENDIAN_TRANSFORMS_BEFOREEXPORT_H

#include "mlir/IR/Operation.h"

namespace mlir::endian {

/// Marks a cast that is to be left alone, such as one that is legalized.
inline constexpr StringLiteral guardedName = "endian.guarded";

/// Supplies the rewrite of one `llvm.bitcast`.
void setBitcastLegalizer(LogicalResult (*legalize)(Operation *));

/// Does what `endian-legalize-bitcast` does to the LLVM dialect in `module`.
LogicalResult legalizeBeforeExport(Operation *module);

} // namespace mlir::endian

#endif // ENDIAN_TRANSFORMS_BEFOREEXPORT_H
