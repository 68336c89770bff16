//===- Tensor.h - TensorProto to dense attribute and back -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_FORMATS_TENSORFLOW_TENSOR_H
#define ENDIAN_FORMATS_TENSORFLOW_TENSOR_H

#include "Formats/Elements.h"
#include "Formats/TensorFlow/Graph.pb.h"

namespace mlir::endian {

/// Starts an error about the field of a TensorProto that has `number`.
using TensorErrorFn = function_ref<InFlightDiagnostic(int number)>;

/// Returns the type of `tensor`'s values, or refuses what TensorFlow refuses.
FailureOr<ShapedType> checkTensor(const tf::TensorProto &tensor,
                                  MLIRContext *context,
                                  TensorErrorFn emitError);

/// Checks and reads `tensor`, whose `tensor_content` is in byte order `order`.
FailureOr<TensorValue> decodeTensor(const tf::TensorProto &tensor,
                                    llvm::endianness order,
                                    ExpansionBudget &budget,
                                    MLIRContext *context,
                                    TensorErrorFn emitError);

/// Splits the `tensor_content` of strings, variants or resources, which is
/// `count` varint lengths and then the items. Returns whether it is just that.
bool splitContent(StringRef content, uint64_t count,
                  SmallVectorImpl<StringRef> &items);

/// The dtype of a tensor that has `values`, if TensorFlow has such a tensor.
std::optional<tf::DataType> getTensorDataType(DenseElementsAttr values);

/// Fills the empty `tensor`. Strings and splats get typed values, and all else
/// little-endian `tensor_content`.
void encodeTensor(TensorValue value, tf::TensorProto &tensor);

/// Appends the numbers in little-endian `bytes` to the typed field of `tensor`,
/// which has its dtype.
void appendTypedValues(StringRef bytes, Type elementType,
                       tf::TensorProto &tensor);

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_TENSORFLOW_TENSOR_H
