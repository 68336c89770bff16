//===- ElementProbe.cpp - How a dialect stores its element type -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Carriers/ElementProbe.h"

#include "Support/Compat.h"

#include "mlir/IR/BuiltinTypes.h"

#include <numeric>

using namespace mlir;
using namespace mlir::endian;

#if ENDIAN_HAS_DENSE_ELEMENT_TYPES

/// A number of the type of `like` whose bytes, from the lowest, are `bytes`.
static Attribute getNumber(Attribute like, ArrayRef<char> bytes) {
  if (!isa_and_nonnull<IntegerAttr, FloatAttr>(like))
    return {};
  Type type = cast<TypedAttr>(like).getType();
  APInt bits(8 * bytes.size(), 0);
  for (auto [i, byte] : llvm::enumerate(bytes))
    bits.insertBits(byte, 8 * i, 8);
  if ((type.isIndex() ? 64 : type.getIntOrFloatBitWidth()) !=
      bits.getBitWidth())
    return {};
  if (auto real = dyn_cast<FloatType>(type))
    return FloatAttr::get(real, APFloat(real.getFloatSemantics(), bits));
  return IntegerAttr::get(type, bits);
}

ByteLayout endian::probeElementLayout(Type type) {
  auto element = dyn_cast<DenseElementType>(type);
  if (!element)
    return {};
  size_t size = llvm::divideCeil(element.getDenseElementBitSize(), 8);
  if (size <= 1)
    return ByteLayout::ofBytes();
  Attribute zero = element.convertToAttribute(SmallVector<char>(size));
  auto array = dyn_cast_or_null<ArrayAttr>(zero);
  SmallVector<Attribute> numbers(array ? array.getValue() : ArrayRef(zero));
  if (numbers.empty() || size % numbers.size() || size > 127)
    return {};

  size_t width = size / numbers.size();
  SmallVector<char> little(size), big;
  std::iota(little.begin(), little.end(), 1);
  for (auto [i, number] : llvm::enumerate(numbers)) {
    ArrayRef<char> bytes = ArrayRef(little).slice(i * width, width);
    big.append(bytes.rbegin(), bytes.rend());
    if (!(number = getNumber(number, bytes)))
      return {};
  }
  SmallVector<char> stored;
  if (failed(element.convertFromAttribute(
          array ? ArrayAttr::get(type.getContext(), numbers) : numbers.front(),
          stored)))
    return {};
  if (stored ==
      (llvm::endianness::native == llvm::endianness::big ? big : little))
    return ByteLayout::ofNumbers(width);
  return stored == little ? ByteLayout::ofBytes() : ByteLayout();
}

#else

ByteLayout endian::probeElementLayout(Type) { return {}; }

#endif
