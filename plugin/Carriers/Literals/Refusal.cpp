//===- Refusal.cpp - Finds literals that may be wrong ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Carriers/Literals/Refusal.h"

#include "Support/Compat.h"
#include "Support/ElementLayout.h"
#include "Support/Walk.h"

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Operation.h"

using namespace mlir;
using namespace mlir::endian;

static Type getElementTypeOrItself(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  return shaped ? shaped.getElementType() : type;
}

static bool hasPaddedTF32(Type type) {
  type = getElementTypeOrItself(type);
  if (auto complex = dyn_cast<ComplexType>(type))
    type = complex.getElementType();
  return compat::hasPaddedTF32 && isa<FloatTF32Type>(type);
}

/// The bytes of a component that MLIR's hex conversion gets wrong, or else 0.
static size_t getOddWidth(ShapedType type) {
  std::optional<ElementLayout> layout =
      ElementLayout::get(type.getElementType());
  size_t size = layout ? layout->getComponentBytes() : 0;
  return size <= 8 && llvm::has_single_bit(size) ? 0 : size;
}

bool endian::hasMisplacedTF32(Type type, ArrayRef<char> storage) {
  if (!hasPaddedTF32(type))
    return false;
  // Only the unused high bits tell the two places apart.
  ElementLayout layout = *ElementLayout::get(getElementTypeOrItself(type));
  for (size_t i = 0; i != storage.size() / layout.getComponentBytes(); ++i)
    if (!layout.readComponent(storage, i, llvm::endianness::native).isIntN(19))
      return true;
  return false;
}

static bool mayBeFaulty(compat::DenseNumbersAttr attr) {
  if (hasPaddedTF32(attr.getType()))
    return !attr.empty();
  size_t size = getOddWidth(attr.getType());
  if (!size)
    return false;
  // Even a lone component of several words has them in the wrong order.
  ArrayRef<char> data = attr.getRawData();
  if (size > 8 && data.size() == size)
    return true;
  // The stock parser leaves zeros after the first component. If that is zero
  // too, the result is a splat.
  bool looksCut =
      llvm::all_of(data.size() > size ? data.drop_front(size) : data,
                   [](char byte) { return byte == 0; });
  return (looksCut && (data.size() > size || attr.getNumElements() > 1)) ||
         OpPrintingFlags().shouldPrintElementsAttrWithHex(attr);
}

static bool mayLeadToFault(Type type, Outlook outlook) {
  if (outlook != Outlook::Nothing && isa<FloatTF32Type>(type))
    return compat::hasPaddedTF32;
  auto shaped = dyn_cast<ShapedType>(type);
  return outlook == Outlook::UnseenPasses && shaped && getOddWidth(shaped);
}

void endian::findFaultyLiterals(
    Operation *root, Outlook outlook, StringRef reason,
    function_ref<void(Location, const Twine &)> refuse) {
  walkElements(root, [&](const Occurrence &found) {
    auto report = [&](Type type, StringRef advice) {
      std::string name;
      llvm::raw_string_ostream(name) << type;
      refuse(found.op->getLoc(),
             "this big-endian MLIR may get the elements of '" + name +
                 "' wrong, and cannot be repaired (" + reason + "); " + advice);
    };
    if (auto type = dyn_cast<Type>(found.element)) {
      if (mayLeadToFault(type, outlook))
        report(type, "a pass could make such a constant");
      return;
    }
    auto dense =
        dyn_cast<compat::DenseNumbersAttr>(cast<Attribute>(found.element));
    if (dense && mayBeFaulty(dense))
      report(dense.getType(), "use #endian.dense for this constant");
  });
}
