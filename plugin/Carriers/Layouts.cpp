//===- Layouts.cpp - From a declared layout to a swap ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Carriers/Layouts.h"

#include "Carriers/ElementProbe.h"
#include "Support/ElementLayout.h"
#include "Support/Notes.h"
#include "Support/Swap.h"

#include "mlir/IR/BuiltinTypes.h"

using namespace mlir;
using namespace mlir::endian;

bool Swap::changes(ArrayRef<char> bytes) const {
  if (!changesBytes() || llvm::all_equal(bytes))
    return false;
  if (componentBytes > 8)
    return true;
  for (; bytes.size() >= componentBytes;
       bytes = bytes.drop_front(componentBytes)) {
    ArrayRef<char> component = bytes.take_front(componentBytes);
    if (!llvm::equal(component, llvm::reverse(component)))
      return true;
  }
  return false;
}

void Swap::apply(ArrayRef<char> in, MutableArrayRef<char> out,
                 StringRef repair) const {
  if (!repair.empty() && changes(in))
    noteRepair(repair);
  (isMirrored ? convertComponents : convertDenseStorage)(
      in, out, componentBytes, llvm::endianness::big);
}

const CarrierInterface &endian::getCarriers(Dialect &dialect) {
  static const CarrierInterface none(nullptr);
  auto *declared = dialect.getRegisteredInterface<CarrierInterface>();
  return declared ? *declared : none;
}

template <typename... Words>
static Fit misfit(Words... words) {
  Fit fit;
  llvm::raw_string_ostream os(fit.fault);
  (os << ... << words);
  return fit;
}

static Fit fitNumbers(size_t bytesEach, size_t numBytes) {
  if (numBytes % bytesEach)
    return misfit("has ", numBytes, " bytes, which do not fit numbers of ",
                  bytesEach);
  return {{bytesEach, /*isMirrored=*/bytesEach > 8}, ""};
}

static Fit fitElements(ElementLayout element, Type type, size_t numBytes) {
  Swap swap{std::max<size_t>(element.getComponentBytes(), 1)};
  uint64_t size = element.getStorageBytes(1).value_or(UINT64_MAX);
  auto shaped = dyn_cast<ShapedType>(type);
  bool fits = size ? numBytes % size == 0 : numBytes == 0;
  if (shaped && shaped.hasStaticShape()) {
    uint64_t count = shaped.getNumElements();
    // i1 takes a byte in a resource and a bit in bytecode, in every version.
    bool isBit = element.componentBits == 1 && element.numComponents == 1;
    fits = isBit ? numBytes == count || numBytes == llvm::divideCeil(count, 8)
                 : numBytes == element.getStorageBytes(count);
  }
  if (fits)
    return {swap, ""};
  Fit fit = misfit("has ", numBytes, " bytes, which do not fit ", type);
  if (numBytes == size) {
    fit.swap = swap;
    fit.isTolerated = true;
  }
  return fit;
}

Fit endian::fitLayout(ByteLayout layout, size_t numBytes) {
  if (size_t bytesEach = layout.getNumberBytes())
    return fitNumbers(bytesEach, numBytes);
  Type type = layout.getType();
  if (!type)
    return misfit("has no element type");

  auto shaped = dyn_cast<ShapedType>(type);
  Type elementType = shaped ? shaped.getElementType() : type;
  std::optional<ElementLayout> element = ElementLayout::get(elementType);
  if (!element) {
    ByteLayout declared =
        getCarriers(elementType.getDialect()).getElementLayout(elementType);
    if (!declared.isKnown())
      declared = probeElementLayout(elementType);
    if (size_t bytesEach = declared.getNumberBytes())
      return fitNumbers(bytesEach, numBytes);
    if (declared.isKnown())
      element = ElementLayout::get(declared.getType());
  }
  if (!element)
    return misfit("has elements of the unknown type ", elementType);
  return fitElements(*element, type, numBytes);
}

Fit endian::fitResource(ByteLayout layout, size_t numBytes) {
  Fit fit = fitLayout(layout, numBytes);
  auto shaped = dyn_cast_or_null<ShapedType>(layout.getType());
  if (fit.isUsable() || !shaped)
    return fit;
  Fit some =
      fitLayout(ByteLayout::ofElements(shaped.getElementType()), numBytes);
  return {some.swap, fit.fault, /*isTolerated=*/some.isUsable()};
}
