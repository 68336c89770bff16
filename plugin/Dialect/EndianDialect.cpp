//===- EndianDialect.cpp - The endian dialect -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mlir-endian/Dialect/EndianDialect.h"

#include "Dialect/TensorReader.h"

#include "mlir-endian/Dialect/EndianDialect.cpp.inc"

void mlir::endian::EndianDialect::initialize() {
  registerAttributes();
  registerBytecodeInterface();
  addInterfaces<TensorReader>();
}
