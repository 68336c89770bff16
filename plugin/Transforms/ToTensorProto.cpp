//===- ToTensorProto.cpp - Spells constants as TensorProtos ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/FormatSupport.h"
#include "Transforms/Passes.h"
#include "Transforms/ReplaceConstants.h"
#include "mlir-endian/Dialect/EndianAttrs.h"
#include "mlir-endian/Dialect/EndianDialect.h"

namespace mlir::endian {
#define GEN_PASS_DEF_ENDIANTOTENSORPROTO
#include "Transforms/Passes.h.inc"
} // namespace mlir::endian

using namespace mlir;
using namespace mlir::endian;

static Attribute toTensorProto(ElementsAttr attr, Location loc) {
  auto values = dyn_cast<DenseElementsAttr>(attr);
  if (!values)
    return attr;
  const FormatSupport *formats =
      getFormatSupport([&] { return emitError(loc); });
  if (!formats)
    return {};
  if (std::optional<TensorValue> tensor = formats->getAsTensor(values))
    return TensorProtoAttr::get(*tensor);
  return attr;
}

namespace {
struct ToTensorProtoPass
    : endian::impl::EndianToTensorProtoBase<ToTensorProtoPass> {
  void runOnOperation() override {
    if (failed(replaceConstants(getOperation(), Nesting::Containers,
                                toTensorProto)))
      signalPassFailure();
  }
};
} // namespace
