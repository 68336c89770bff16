//===- DoublePass.cpp - A project's own pass ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Foo.h"

#include "mlir-endian/BlobMemory.h"

#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinOps.h"

#include <cstring>

using namespace mlir;

// This code takes the bytes of a resource blob for C++ numbers.
MLIR_ENDIAN_STATE_BLOB_MEMORY(host);

static void doubleEach(MutableArrayRef<int32_t> values) {
  for (int32_t &value : values)
    value = static_cast<int32_t>(2u * value);
}

/// Reads and writes host integers, with no thought of byte order.
static Attribute getDoubled(Attribute weights) {
  if (auto table = dyn_cast<foo::TableAttr>(weights)) {
    SmallVector<int32_t> values(table.getBytes().size() / sizeof(int32_t));
    std::memcpy(values.data(), table.getBytes().data(), values.size_in_bytes());
    doubleEach(values);
    return foo::TableAttr::get(
        table.getContext(), table.getType(),
        {reinterpret_cast<char *>(values.data()), values.size_in_bytes()});
  }
  auto blob = dyn_cast<DenseI32ResourceElementsAttr>(weights);
  if (!blob || !blob.tryGetAsArrayRef())
    return weights;
  SmallVector<int32_t> values(*blob.tryGetAsArrayRef());
  doubleEach(values);
  return DenseI32ResourceElementsAttr::get(
      blob.getType(), "doubled",
      HeapAsmResourceBlob::allocateAndCopyInferAlign<int32_t>(values));
}

namespace {
struct DoublePass : PassWrapper<DoublePass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(DoublePass)

  StringRef getArgument() const override { return "foo-double"; }

  void runOnOperation() override {
    getOperation().walk([](Operation *op) {
      if (Attribute weights = op->getAttr("foo.weights"))
        op->setAttr("foo.weights", getDoubled(weights));
    });
  }
};
} // namespace

std::unique_ptr<Pass> foo::createDoublePass() {
  return std::make_unique<DoublePass>();
}
