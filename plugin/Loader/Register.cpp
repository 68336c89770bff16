//===- Register.cpp - Adds mlir-endian to a tool --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mlir-endian/Register.h"

#include "Loader/Hooks.h"
#include "Loader/Input.h"
#include "Transforms/Passes.h"
#include "mlir-endian/Dialect/EndianDialect.h"

#include "mlir/IR/DialectRegistry.h"
#include "llvm/Support/Process.h"

#include <mutex>

using namespace mlir;

/// Tells the plugin's loader and the harness that a tool needs no plugin.
extern "C" const char mlirEndianLinkedMarker[] =
    "mlir-endian is linked into this tool";

void endian::registerEndian(DialectRegistry &registry) {
  // A use that keeps the linker from dropping the marker.
  const char *volatile marker = mlirEndianLinkedMarker;
  (void)marker;
  // This is how `mlir-endian --stock` leaves out what is linked in.
  if (llvm::sys::Process::GetEnv("MLIR_ENDIAN_STOCK"))
    return;

  registerHooks(registry);
  registry.insert<EndianDialect>();
  registerEndianPasses();
  static std::once_flag once;
  std::call_once(once, installInputHook);
}
