//===- Evaluate.h - The values of tf.Bitcast and tf.Pack --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each function takes the result type from `tf::inferResultType`, and returns
// null after an error.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_TRANSFORMS_EVALUATE_H
#define ENDIAN_TRANSFORMS_EVALUATE_H

#include "Dialect/PortableBytes.h"

namespace mlir::endian {

/// Writes the components of `input` little-endian and reads them as `result`.
DenseElementsAttr evaluateBitcast(EmitErrorFn emitError, ElementsAttr input,
                                  ShapedType result);

/// Stacks `inputs`, which hold numbers, along the new dimension `axis`.
DenseElementsAttr evaluatePack(EmitErrorFn emitError,
                               ArrayRef<ElementsAttr> inputs, unsigned axis,
                               ShapedType result);

} // namespace mlir::endian

#endif // ENDIAN_TRANSFORMS_EVALUATE_H
