//===- Hex.h - Bytes to and from hex digits ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_SUPPORT_HEX_H
#define ENDIAN_SUPPORT_HEX_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <optional>

namespace mlir::endian {

/// Hands `consume` two upper-case digits for each of `bytes`, piece by piece,
/// so that the whole text is never in memory.
void encodeHex(llvm::ArrayRef<char> bytes,
               llvm::function_ref<void(llvm::StringRef)> consume);

/// Fills `out` from `digits`, which has two for each byte. Returns the index of
/// the first character that is no hex digit, if there is one.
std::optional<size_t> decodeHex(llvm::StringRef digits,
                                llvm::MutableArrayRef<char> out);

} // namespace mlir::endian

#endif // ENDIAN_SUPPORT_HEX_H
