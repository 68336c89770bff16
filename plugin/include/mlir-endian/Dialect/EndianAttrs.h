//===- EndianAttrs.h - The dialect's attributes -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_DIALECT_ENDIANATTRS_H
#define ENDIAN_DIALECT_ENDIANATTRS_H

#include "mlir-endian/Dialect/TensorValue.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypeInterfaces.h"
#include "llvm/ADT/bit.h"

namespace mlir::endian::detail {
struct DenseAttrStorage;
} // namespace mlir::endian::detail

namespace mlir::endian {
/// Parses `little`, `big` or, for the former, nothing.
using Bytes = SmallVector<char, 0>;
using EmitErrorFn = function_ref<InFlightDiagnostic()>;

ParseResult parseByteOrder(AsmParser &parser, llvm::endianness &order);
} // namespace mlir::endian

#define GET_ATTRDEF_CLASSES
#include "mlir-endian/Dialect/EndianAttrs.h.inc"

#endif // ENDIAN_DIALECT_ENDIANATTRS_H
