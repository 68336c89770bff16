//===- SharedMLIR.cpp - Attaches to the contexts of a shared MLIR ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The linker cannot wrap the calls that a shared library makes itself, as in
// MlirOptMain. A program that uses one is linked with -u
// mlirEndianFindsContexts.
//
//===----------------------------------------------------------------------===//

#include "Host/ContextDiscovery.h"
#include "Loader/Attach.h"
#include "Loader/Options.h"
#include "Support/Message.h"
#include "mlir-endian/Register.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/IR/MLIRContext.h"

using namespace mlir;

static void attachOnce(MLIRContext *context) {
  if (endian::isAttached(context))
    return;
  DialectRegistry registry;
  endian::registerEndian(registry);
  context->appendDialectRegistry(registry);
}

static bool findContexts() {
  if (!endian::isEnabled())
    return false;
  // The repairs' own proofs parse IR, which would upset the proof of the hook.
  DialectRegistry unused;
  endian::registerEndian(unused);
  llvm::Error error = endian::host::discoverContexts(attachOnce);
  if (!error)
    return true;
  endian::stop({}, "the contexts of a shared MLIR cannot be found (" +
                       llvm::toString(std::move(error)) +
                       "); link MLIR's static libraries instead");
}

extern "C" const bool mlirEndianFindsContexts = findContexts();
