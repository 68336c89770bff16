//===- Refusal.cpp - Finds literals that may be wrong ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Carriers/Literals/Refusal.h"

#include "Carriers/Layouts.h"
#include "Support/Compat.h"
#include "Support/ElementLayout.h"
#include "Support/Notes.h"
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

static bool mayHaveFaultyHex(compat::DenseNumbersAttr attr) {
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

/// Why `attr` may be wrong, or nothing if it is right.
static StringRef getFault(compat::DenseNumbersAttr attr,
                          const LiteralFaults &faults) {
  ShapedType type = attr.getType();
  if (hasPaddedTF32(type))
    return attr.empty() ? StringRef() : StringRef(faults.tf32);
  if (ElementLayout::get(type.getElementType()) &&
      !fitLayout(ByteLayout::ofElements(type), attr.getRawData().size())
           .isUsable())
    return faults.widths;
  return mayHaveFaultyHex(attr) ? StringRef(faults.hex) : StringRef();
}

/// Why a pass could make a wrong constant of `type`, or nothing.
static StringRef getFault(Type type, Outlook outlook,
                          const LiteralFaults &faults) {
  if (outlook == Outlook::Nothing)
    return {};
  if (isa<FloatTF32Type>(type))
    return faults.tf32;
  auto shaped = dyn_cast<ShapedType>(type);
  if (!shaped)
    return {};
  // The lowering to SPIR-V stores these in wider integers.
  auto real = dyn_cast<FloatType>(shaped.getElementType());
  if (real && real.getWidth() == 8 &&
      type.getContext()->getLoadedDialect("spirv"))
    return faults.widths;
  return outlook == Outlook::UnseenPasses && getOddWidth(shaped)
             ? StringRef(faults.hex)
             : StringRef();
}

void endian::findFaultyLiterals(
    Operation *root, Outlook outlook, const LiteralFaults &faults,
    function_ref<void(Location, const Twine &)> refuse) {
  if (faults.hex.empty() && faults.tf32.empty() && faults.widths.empty())
    return;
  walkElements(root, [&](const Occurrence &found) {
    auto report = [&](Type type, StringRef reason, StringRef advice) {
      if (reason.empty())
        return;
      noteRepair("literals");
      std::string name;
      llvm::raw_string_ostream(name) << type;
      refuse(found.op->getLoc(),
             "this big-endian MLIR may get the elements of '" + name +
                 "' wrong, and cannot be repaired (" + reason + "); " + advice);
    };
    if (auto type = dyn_cast<Type>(found.element))
      report(type, getFault(type, outlook, faults),
             "a pass could make such a constant");
    else if (auto dense = dyn_cast<compat::DenseNumbersAttr>(
                 cast<Attribute>(found.element)))
      report(dense.getType(), getFault(dense, faults),
             "use #endian.dense for this constant");
  });
}
