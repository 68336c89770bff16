//===- ResultTypes.h - The result types that a node states ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_FORMATS_TENSORFLOW_RESULTTYPES_H
#define ENDIAN_FORMATS_TENSORFLOW_RESULTTYPES_H

#include "Formats/TensorFlow/Graph.pb.h"

#include "mlir/IR/OperationSupport.h"

namespace mlir::endian {

/// The types of all of `node`'s results if its op is a common one whose
/// attributes state them, or else nothing. `attrs` are the imported attributes.
SmallVector<Type, 2> getKnownResultTypes(const tf::NodeDef &node,
                                         const NamedAttrList &attrs,
                                         MLIRContext *context);

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_TENSORFLOW_RESULTTYPES_H
