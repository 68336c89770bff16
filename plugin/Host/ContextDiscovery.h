//===- ContextDiscovery.h - Finds a tool's contexts -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A pass plugin is handed no registry and no context. But IR begins with a
// call of `ModuleOp::create`, which the text parser makes too, or of
// `readBytecodeFile`, so this replaces those. It holds for MLIR 19 to 23.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_HOST_CONTEXTDISCOVERY_H
#define ENDIAN_HOST_CONTEXTDISCOVERY_H

#include "llvm/Support/Error.h"

namespace mlir {
class MLIRContext;
} // namespace mlir

namespace mlir::endian::host {

/// Calls `hook` each time that a context is about to get IR, and proves that it
/// does. Call it once.
llvm::Error discoverContexts(void (*hook)(MLIRContext *));

} // namespace mlir::endian::host

#endif // ENDIAN_HOST_CONTEXTDISCOVERY_H
