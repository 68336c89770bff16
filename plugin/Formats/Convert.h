//===- Convert.h - Changes a file's tensors and no more ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_FORMATS_CONVERT_H
#define ENDIAN_FORMATS_CONVERT_H

#include "Dialect/FormatSupport.h"

namespace mlir::endian {

/// The Const nodes that are in the other byte order. TensorFlow has swapped the
/// rest by itself, or will. Tensors outside Const nodes are always converted.
enum class SwappedTensors {
  /// `Graph` for a MetaGraphDef or SavedModel, and `All` for a GraphDef.
  Usual,
  All,
  Graph,
  Functions,
  None
};

/// Each writes `file` with its tensors in the other byte order than `from`, or
/// refuses it if its numbers contradict `from`.
LogicalResult swapProto(llvm::MemoryBufferRef file, const ReadOptions &options,
                        llvm::endianness from, SwappedTensors tensors,
                        raw_ostream &os, MLIRContext *context);
LogicalResult swapTFLite(llvm::MemoryBufferRef file, const ReadOptions &options,
                         llvm::endianness from, raw_ostream &os,
                         MLIRContext *context);

/// Writes `file` with typed values for little-endian `tensor_content`.
LogicalResult rewriteTensorContent(llvm::MemoryBufferRef file,
                                   const ReadOptions &options, raw_ostream &os,
                                   MLIRContext *context);

/// Writes a line of JSON for each tensor whose bytes have a byte order.
LogicalResult listRawTensors(llvm::MemoryBufferRef file,
                             const ReadOptions &options, raw_ostream &os,
                             MLIRContext *context);

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_CONVERT_H
