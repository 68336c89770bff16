//===- Foreign.h - Names the formats that are not read ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_FORMATS_FOREIGN_H
#define ENDIAN_FORMATS_FOREIGN_H

#include "mlir/IR/MLIRContext.h"
#include "mlir/Support/LLVM.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace mlir::endian {

/// Reports a file of a known format that is not TensorFlow's. Some of those
/// would otherwise parse as one of TensorFlow's messages.
LogicalResult refuseForeignFile(llvm::MemoryBufferRef file,
                                MLIRContext *context);

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_FOREIGN_H
