//===- Register.cpp - Adds mlir-endian to a tool --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mlir-endian/Register.h"

#include "Dialect/EndianDialect.h"
#include "Hooks/Input.h"
#include "Transforms/Passes.h"

#include "mlir/IR/DialectRegistry.h"

#include <mutex>

using namespace mlir;

void endian::registerEndian(DialectRegistry &registry) {
  registry.insert<EndianDialect>();
  registerEndianPasses();
  static std::once_flag once;
  std::call_once(once, installInputHook);
}
