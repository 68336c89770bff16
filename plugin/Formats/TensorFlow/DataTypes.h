//===- DataTypes.h - TensorFlow's dtypes as MLIR types ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_FORMATS_TENSORFLOW_DATATYPES_H
#define ENDIAN_FORMATS_TENSORFLOW_DATATYPES_H

#include "Formats/TensorFlow/Graph.pb.h"

#include "mlir/IR/Types.h"

namespace mlir::endian {

/// The type that stands for `dtype`: a builtin one where there is one, or else
/// `!tf_type.qint8`, `!tf_type.string` and so on.
Type importDataType(int dtype, MLIRContext *context);

/// The inverse of `importDataType`.
std::optional<tf::DataType> exportDataType(Type type);

/// The dtype that holds the values of a quantized one, or the bits of a 4-bit
/// float, which MLIR 19 lacks. Others are their own.
int getStorageDataType(int dtype);

/// The number of the field that holds typed values of `dtype`, or 0 if no
/// tensor can have that dtype.
int getValueField(int dtype);

/// Whether tensors of `dtype` hold messages instead of elements.
inline bool isOpaqueDataType(int dtype) {
  return dtype == tf::DT_VARIANT || dtype == tf::DT_RESOURCE;
}

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_TENSORFLOW_DATATYPES_H
