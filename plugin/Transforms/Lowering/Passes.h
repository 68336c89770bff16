//===- Passes.h - Passes that need upstream dialects ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_TRANSFORMS_LOWERING_PASSES_H
#define ENDIAN_TRANSFORMS_LOWERING_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::endian {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Transforms/Lowering/LoweringPasses.h.inc"

/// What `endian-legalize-bitcast` does to one `llvm.bitcast`.
LogicalResult legalizeLLVMBitcast(Operation *op);

} // namespace mlir::endian

#endif // ENDIAN_TRANSFORMS_LOWERING_PASSES_H
