//===- Elements.h - What the tensors of all formats share -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_FORMATS_ELEMENTS_H
#define ENDIAN_FORMATS_ELEMENTS_H

#include "Dialect/FormatSupport.h"

namespace mlir::endian {

/// Returns `!tf_type.<name>`, which has no dialect behind it.
Type getTensorFlowType(MLIRContext *context, StringRef name);

/// The product of `shape`, unless a size is negative or the product overflows.
std::optional<uint64_t> countElements(ArrayRef<int64_t> shape);

/// The bytes of one number in a file, where `i1` and `i4` take a whole one.
size_t getComponentBytes(Type elementType);
size_t getElementBytes(Type elementType);

/// Builds an attribute from the bytes of all elements, or of one for a splat.
DenseElementsAttr getDenseFromBytes(ShapedType type, StringRef bytes,
                                    llvm::endianness order);

/// The inverse, in little-endian. A splat gives one element.
std::string getBytesFromDense(DenseElementsAttr values);

/// Reverses each component of `bytes`.
void swapComponents(MutableArrayRef<char> bytes, size_t componentBytes);

/// `type` without the quotes that a diagnostic would put around it.
std::string spell(Type type);

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_ELEMENTS_H
