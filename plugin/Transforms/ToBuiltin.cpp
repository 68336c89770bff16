//===- ToBuiltin.cpp - The endian-to-builtin pass -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Passes.h"
#include "Transforms/ReadConstant.h"
#include "Transforms/ReplaceConstants.h"

namespace mlir::endian {
#define GEN_PASS_DEF_ENDIANTOBUILTIN
#include "Transforms/Passes.h.inc"
} // namespace mlir::endian

using namespace mlir;
using namespace mlir::endian;

static Attribute convertStrings(ElementsAttr attr, Location loc) {
  auto begin = attr.try_value_begin<StringRef>();
  if (!begin) {
    emitError(loc) << "no builtin attribute holds the elements of "
                   << attr.getType() << "; expected numbers or strings";
    return {};
  }
  SmallVector<StringRef> strings(
      *begin, *begin + (attr.isSplat() ? 1 : attr.getNumElements()));
  return DenseStringElementsAttr::get(attr.getShapedType(), strings);
}

static Attribute toBuiltin(ElementsAttr attr, Location loc) {
  if (!isEndianAttr(attr))
    return attr;
  return holdsNumbers(attr) ? convertToBuiltin(attr, loc)
                            : convertStrings(attr, loc);
}

namespace {
struct ToBuiltinPass : endian::impl::EndianToBuiltinBase<ToBuiltinPass> {
  void runOnOperation() override {
    if (failed(replaceConstants(getOperation(), Nesting::Anywhere, toBuiltin)))
      signalPassFailure();
  }
};
} // namespace
