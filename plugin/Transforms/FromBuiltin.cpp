//===- FromBuiltin.cpp - The endian-from-builtin pass ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Compat.h"
#include "Transforms/Passes.h"
#include "Transforms/ReadConstant.h"
#include "Transforms/ReplaceConstants.h"
#include "mlir-endian/Dialect/EndianAttrs.h"
#include "mlir-endian/Dialect/EndianDialect.h"

namespace mlir::endian {
#define GEN_PASS_DEF_ENDIANFROMBUILTIN
#include "Transforms/Passes.h.inc"
} // namespace mlir::endian

using namespace mlir;
using namespace mlir::endian;

static Attribute fromBuiltin(ElementsAttr attr, Location loc) {
  if (!isa<compat::DenseNumbersAttr>(attr) || !holdsNumbers(attr))
    return attr;
  FailureOr<Bytes> bytes = readConstant([&] { return emitError(loc); }, attr);
  if (failed(bytes))
    return {};
  return DenseAttr::get(attr.getShapedType(), std::move(*bytes));
}

namespace {
struct FromBuiltinPass : endian::impl::EndianFromBuiltinBase<FromBuiltinPass> {
  void runOnOperation() override {
    if (failed(
            replaceConstants(getOperation(), Nesting::Containers, fromBuiltin)))
      signalPassFailure();
  }
};
} // namespace
