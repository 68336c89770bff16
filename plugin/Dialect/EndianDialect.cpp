//===- EndianDialect.cpp - The endian dialect -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/EndianDialect.h"

#include "Dialect/EndianDialect.cpp.inc"

void mlir::endian::EndianDialect::initialize() {
  registerAttributes();
  registerBytecodeInterface();
}
