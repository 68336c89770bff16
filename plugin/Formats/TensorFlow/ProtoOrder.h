//===- ProtoOrder.h - Checks a graph's byte order ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_FORMATS_TENSORFLOW_PROTOORDER_H
#define ENDIAN_FORMATS_TENSORFLOW_PROTOORDER_H

#include "Formats/Convert.h"
#include "Formats/TensorFlow/ProtoFile.h"

namespace mlir::endian {

/// What `SwappedTensors::Usual` stands for in a parsed `file`.
SwappedTensors getUsualTensors(const ProtoFile &file);

/// Refuses a parsed `file` whose numbers contradict what is assumed: that the
/// `bigTensors` are big-endian, or without any that all are little-endian.
LogicalResult checkByteOrder(ProtoFile &file,
                             std::optional<SwappedTensors> bigTensors,
                             const ReadOptions &options);

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_TENSORFLOW_PROTOORDER_H
