//===- InlineResources.cpp - The endian-inline-resources pass -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Passes.h"
#include "Transforms/ReadConstant.h"
#include "Transforms/ReplaceConstants.h"

#include "mlir/IR/DialectResourceBlobManager.h"

namespace mlir::endian {
#define GEN_PASS_DEF_ENDIANINLINERESOURCES
#include "Transforms/Passes.h.inc"
} // namespace mlir::endian

using namespace mlir;
using namespace mlir::endian;

static Attribute inlineResource(ElementsAttr attr, Location loc) {
  auto resource = dyn_cast<DenseResourceElementsAttr>(attr);
  if (!resource)
    return attr;
  // Elided constants are common, and leaving one changes no value.
  if (lacksData(attr)) {
    emitWarning(loc) << "resource '" << resource.getRawHandle().getKey()
                     << "' has no data, so it is not inlined";
    return attr;
  }
  return convertToBuiltin(attr, loc);
}

namespace {
struct InlineResourcesPass
    : endian::impl::EndianInlineResourcesBase<InlineResourcesPass> {
  void runOnOperation() override {
    if (failed(replaceConstants(getOperation(), Nesting::Anywhere,
                                inlineResource)))
      signalPassFailure();
  }
};
} // namespace
