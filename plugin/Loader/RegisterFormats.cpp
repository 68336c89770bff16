//===- RegisterFormats.cpp - Adds the formats to a tool -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mlir-endian/Formats.h"

#include "Loader/Input.h"

void mlir::endian::registerEndianFormats() {
  setFormatSupport(mlirEndianGetFormatSupport());
  installInputHook();
}
