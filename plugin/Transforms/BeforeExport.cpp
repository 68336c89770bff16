//===- BeforeExport.cpp - Legalizes bitcasts on request -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/BeforeExport.h"

#include "Support/Notes.h"

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Diagnostics.h"

#include <atomic>

using namespace mlir;

static bool dependsOnTarget(Operation *op) {
  auto countLanes = [](Value value) {
    auto type = dyn_cast<VectorType>(value.getType());
    return type ? type.getNumElements() : 1;
  };
  return !op->hasAttr(endian::guardedName) &&
         countLanes(op->getOperand(0)) != countLanes(op->getResult(0));
}

static LogicalResult refuseBitcast(Operation *op) {
  if (!dependsOnTarget(op))
    return success();
  return emitError(op->getLoc())
         << "cannot legalize this cast, as MLIR_ENDIAN_LEGALIZE_BITCAST asks: "
            "the tool needs to link MLIREndianLowering and call "
            "mlirEndianRegisterLoweringPasses";
}

static std::atomic<LogicalResult (*)(Operation *)> bitcastLegalizer =
    refuseBitcast;

void endian::setBitcastLegalizer(LogicalResult (*legalize)(Operation *)) {
  bitcastLegalizer = legalize;
}

LogicalResult endian::legalizeBeforeExport(Operation *module) {
  LogicalResult result = success();
  module->walk([&](Operation *op) {
    if (op->getName().getStringRef() != "llvm.bitcast")
      return;
    if (dependsOnTarget(op))
      noteRepair("bitcasts");
    if (failed(bitcastLegalizer.load()(op)))
      result = failure();
  });
  return result;
}
