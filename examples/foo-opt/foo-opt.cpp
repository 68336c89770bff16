//===- foo-opt.cpp - A project's own optimizer ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mlir-endian/Register.h"

#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

using namespace mlir;

namespace {
/// Reads and writes blobs as host integers, with no thought of byte order.
struct DoublePass : PassWrapper<DoublePass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(DoublePass)

  StringRef getArgument() const override { return "foo-double"; }

  void runOnOperation() override {
    getOperation().walk([](Operation *op) {
      auto old = op->getAttrOfType<DenseI32ResourceElementsAttr>("foo.weights");
      if (!old || !old.tryGetAsArrayRef())
        return;
      SmallVector<int32_t> values(*old.tryGetAsArrayRef());
      for (int32_t &value : values)
        value *= 2;
      op->setAttr(
          "foo.weights",
          DenseI32ResourceElementsAttr::get(
              old.getType(), "doubled",
              HeapAsmResourceBlob::allocateAndCopyInferAlign<int32_t>(values)));
    });
  }
};
} // namespace

int main(int argc, char **argv) {
  PassRegistration<DoublePass>();
  DialectRegistry registry;
  endian::registerEndian(registry);
  return asMainReturnCode(MlirOptMain(argc, argv, "foo-opt\n", registry));
}
