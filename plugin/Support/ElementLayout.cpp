//===- ElementLayout.cpp - How elements are stored ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/ElementLayout.h"

#include "Support/Compat.h"

#include "mlir/IR/BuiltinTypes.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;
using namespace mlir::endian;

std::optional<ElementLayout> ElementLayout::get(Type elementType) {
  if (elementType.isIndex())
    return ElementLayout{IndexType::kInternalStorageBitWidth, 1};
  if (elementType.isIntOrFloat())
    return ElementLayout{elementType.getIntOrFloatBitWidth(), 1,
                         compat::hasPackedI1};

  std::optional<ElementLayout> layout;
  if (auto complex = dyn_cast<ComplexType>(elementType)) {
    if ((layout = get(complex.getElementType())))
      layout->numComponents *= 2;
  } else if (auto vector = dyn_cast<VectorType>(elementType)) {
    if ((layout = get(vector.getElementType())))
      layout->numComponents *= vector.getNumElements();
  }
  return layout;
}

std::optional<ElementLayout> ElementLayout::getPortable(Type elementType) {
  std::optional<ElementLayout> layout = get(elementType);
  if (auto complex = dyn_cast<ComplexType>(elementType))
    elementType = complex.getElementType();
  if (isa<FloatTF32Type>(elementType))
    layout->componentBits = 32;
  if (layout)
    layout->packsLoneBits = true;
  return layout;
}

std::optional<uint64_t>
ElementLayout::getStorageBytes(uint64_t numElements) const {
  if (isBitPacked())
    return numElements / 8 + (numElements % 8 != 0);
  std::optional<uint64_t> count =
      llvm::checkedMulUnsigned(numElements, numComponents);
  if (!count)
    return std::nullopt;
  return llvm::checkedMulUnsigned<uint64_t>(*count, getComponentBytes());
}

/// Where dense storage keeps the byte of significance `byte` of a component.
static size_t getBytePosition(size_t byte, size_t componentBytes,
                              llvm::endianness order) {
  if (order == llvm::endianness::little)
    return byte;
  size_t wordStart = byte - byte % 8;
  return std::min(wordStart + 8, componentBytes) - 1 - byte % 8;
}

void ElementLayout::writeComponent(MutableArrayRef<char> data, size_t index,
                                   const APInt &value,
                                   llvm::endianness order) const {
  if (isBitPacked()) {
    data[index / 8] |= value.getBoolValue() << index % 8;
    return;
  }
  // `value` may be narrower than its storage, as the 19 bits of a tf32 are.
  size_t size = getComponentBytes();
  size_t used = std::min<size_t>(size, value.getNumWords() * 8);
  for (size_t byte = 0; byte != used; ++byte)
    data[index * size + getBytePosition(byte, size, order)] =
        static_cast<char>(value.getRawData()[byte / 8] >> byte % 8 * 8);
}

APInt ElementLayout::readComponent(ArrayRef<char> data, size_t index,
                                   llvm::endianness order) const {
  if (isBitPacked())
    return APInt(1, data[index / 8] >> index % 8 & 1);
  size_t size = getComponentBytes();
  SmallVector<uint64_t, 2> words(size / 8 + 1);
  for (size_t byte = 0; byte != size; ++byte) {
    uint8_t bits = data[index * size + getBytePosition(byte, size, order)];
    words[byte / 8] |= uint64_t(bits) << byte % 8 * 8;
  }
  return APInt(componentBits, words);
}
