//===- Export.h - Modules as TensorFlow's files -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_FORMATS_TENSORFLOW_EXPORT_H
#define ENDIAN_FORMATS_TENSORFLOW_EXPORT_H

#include "Dialect/FormatSupport.h"

namespace mlir::endian {

/// Each takes a module in the form that import gives, with builtin constants.
LogicalResult exportGraphDef(Operation *module, ProtoEncoding encoding,
                             raw_ostream &os);
LogicalResult exportTensorProto(Operation *module, ProtoEncoding encoding,
                                raw_ostream &os);

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_TENSORFLOW_EXPORT_H
