//===- Register.cpp - Adds mlir-endian to a tool --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mlir-endian/Register.h"

#include "Loader/Input.h"
#include "Loader/Options.h"
#include "Loader/Repairs.h"
#include "Transforms/Passes.h"
#include "mlir-endian/Dialect/EndianDialect.h"

#include "mlir/IR/DialectRegistry.h"

using namespace mlir;

void endian::registerEndian(DialectRegistry &registry) {
  if (!isEnabled())
    return;
  // A use that links the input's options into every tool.
  (void)getReadOptions();
  registerRepairs(registry);
  registry.insert<EndianDialect>();
  registerEndianPasses();
}
