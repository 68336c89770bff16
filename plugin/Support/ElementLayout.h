//===- ElementLayout.h - How elements are stored ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_SUPPORT_ELEMENTLAYOUT_H
#define ENDIAN_SUPPORT_ELEMENTLAYOUT_H

#include "mlir/IR/Types.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/bit.h"

#include <optional>

namespace mlir::endian {

/// The bytes that MLIR gives an element type. This is the one place that knows.
struct ElementLayout {
  /// Knows integers, index, floats, and complex numbers and vectors of them.
  static std::optional<ElementLayout> get(Type elementType);

  /// As `get`, but the same in every version of MLIR: a tf32 takes 32 bits, and
  /// i1 is packed.
  static std::optional<ElementLayout> getPortable(Type elementType);

  /// The width of a component: a number, a complex half or a vector lane.
  unsigned componentBits;
  /// 1 for a number, 2 for a complex one, and so on.
  uint64_t numComponents;
  bool packsLoneBits = true;

  size_t getComponentBytes() const { return (componentBits + 7) / 8; }

  /// Whether eight elements share a byte, as those of `i1` may.
  bool isBitPacked() const {
    return packsLoneBits && componentBits == 1 && numComponents == 1;
  }

  /// Whether the byte order makes any difference.
  bool hasByteOrder() const { return componentBits > 8; }

  /// The size of `numElements` in dense storage, unless it overflows.
  std::optional<uint64_t> getStorageBytes(uint64_t numElements) const;

  /// Writes `value` as component `index` of the zeroed dense storage `data` of
  /// a host whose byte order is `order`.
  void writeComponent(MutableArrayRef<char> data, size_t index,
                      const APInt &value, llvm::endianness order) const;

  /// The inverse of `writeComponent`. The result has `componentBits` bits.
  APInt readComponent(ArrayRef<char> data, size_t index,
                      llvm::endianness order) const;
};

} // namespace mlir::endian

#endif // ENDIAN_SUPPORT_ELEMENTLAYOUT_H
