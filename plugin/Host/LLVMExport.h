//===- LLVMExport.h - Sees each module before its export --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The translation to LLVM IR, which the JIT uses too, hands a module to the
// builtin dialect before it looks at anything inside. In MLIR 19 to 23 that
// dialect's own interface does nothing but accept it, so this takes its place.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_HOST_LLVMEXPORT_H
#define ENDIAN_HOST_LLVMEXPORT_H

#include "mlir/IR/Dialect.h"

namespace mlir::endian::host {

using ExportHook = LogicalResult (*)(Operation *);

/// Calls `hook` whenever a `builtin.module` is about to become LLVM IR. It may
/// change the module's contents, or fail the translation.
void hookLLVMExport(Dialect &builtin, ExportHook hook);

} // namespace mlir::endian::host

#endif // ENDIAN_HOST_LLVMEXPORT_H
