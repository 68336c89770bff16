//===- ProtoWriter.h - Messages as text -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_FORMATS_TENSORFLOW_PROTOWRITER_H
#define ENDIAN_FORMATS_TENSORFLOW_PROTOWRITER_H

#include "Formats/Protobuf/Outline.h"
#include "Formats/TensorFlow/Graph.pb.h"

namespace mlir::endian {

enum class TextStyle { Indented, OneLine };

/// The text form of `message`. Each float reads back as the same bits, unless
/// it is a NaN with a payload, in which case `isExact` becomes false.
std::string printProto(const gpb::Message &message, TextStyle style,
                       bool &isExact);

inline constexpr int64_t maxProtectedElements = 1 << 24;

/// Moves the one typed value of a splat into `tensor_content` if text cannot
/// carry it, unless it has more than `maxProtectedElements`.
void protectNaNs(tf::TensorProto &tensor, DenseElementsAttr values);

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_TENSORFLOW_PROTOWRITER_H
