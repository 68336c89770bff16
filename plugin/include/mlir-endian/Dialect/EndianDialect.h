//===- EndianDialect.h - The endian dialect ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_DIALECT_ENDIANDIALECT_H
#define ENDIAN_DIALECT_ENDIANDIALECT_H

#include "mlir/IR/Dialect.h"

#include "mlir-endian/Dialect/EndianDialect.h.inc"

#endif // ENDIAN_DIALECT_ENDIANDIALECT_H
