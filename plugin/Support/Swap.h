//===- Swap.h - Reverses the bytes of elements ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// In each function `out` has the size of `in`, and is either the same memory or
// apart from it. Bytes after the last whole component are copied as they are.
// Each conversion is its own inverse.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_SUPPORT_SWAP_H
#define ENDIAN_SUPPORT_SWAP_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/bit.h"

namespace mlir::endian {

/// Converts components of `componentBytes` each between little-endian and
/// `order`, in which a big-endian component is the mirror image of a
/// little-endian one. Files and `DenseArrayAttr` hold components this way.
void convertComponents(llvm::ArrayRef<char> in, llvm::MutableArrayRef<char> out,
                       size_t componentBytes, llvm::endianness order);

/// Converts between little-endian and the storage of `DenseElementsAttr` on a
/// host of byte order `order`. That storage follows `APInt`: 64-bit words, the
/// least significant first, each in `order`, the last one cut short. Up to 8
/// bytes it is what `convertComponents` gives.
void convertDenseStorage(llvm::ArrayRef<char> in,
                         llvm::MutableArrayRef<char> out, size_t componentBytes,
                         llvm::endianness order);

} // namespace mlir::endian

#endif // ENDIAN_SUPPORT_SWAP_H
