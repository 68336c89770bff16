//===- TensorValue.h - The value of a TensorProto ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_DIALECT_TENSORVALUE_H
#define ENDIAN_DIALECT_TENSORVALUE_H

#include "mlir/IR/BuiltinAttributes.h"

namespace mlir::endian {

enum class ProtoEncoding { Text, Binary };

/// What a TensorProto says. `values` is null for a variant or a resource.
struct TensorValue {
  DenseElementsAttr values;
  /// A number of TensorFlow's `DataType`, which tells `qint8` from `int8`.
  int dtype;

  bool operator==(const TensorValue &other) const {
    return values == other.values && dtype == other.dtype;
  }
  friend llvm::hash_code hash_value(const TensorValue &tensor) {
    return llvm::hash_combine(tensor.values, tensor.dtype);
  }
};

} // namespace mlir::endian

#endif // ENDIAN_DIALECT_TENSORVALUE_H
