//===- Import.h - TensorFlow's files as modules -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_FORMATS_IMPORT_H
#define ENDIAN_FORMATS_IMPORT_H

#include "Dialect/FormatSupport.h"
#include "Formats/Sniff.h"

namespace mlir::endian {

inline bool isTFLite(llvm::MemoryBufferRef file, FileKind kind) {
  return kind == FileKind::TFLite ||
         (kind == FileKind::Auto && sniff(file) == FileSyntax::TFLite);
}

/// Each appends a module to `block`, and may leave part of one if it fails.
LogicalResult importProto(llvm::MemoryBufferRef file,
                          const ReadOptions &options, Block *block,
                          MLIRContext *context);
LogicalResult importTFLite(llvm::MemoryBufferRef file,
                           const ReadOptions &options, Block *block,
                           MLIRContext *context);

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_IMPORT_H
