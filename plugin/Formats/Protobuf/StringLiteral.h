//===- StringLiteral.h - Swaps bytes in a text literal ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_FORMATS_PROTOBUF_STRINGLITERAL_H
#define ENDIAN_FORMATS_PROTOBUF_STRINGLITERAL_H

#include "mlir/Support/LLVM.h"

#include <optional>
#include <string>

namespace mlir::endian {

/// Reverses each group of `size` bytes in `literal`, which is one or more valid
/// protobuf strings. Each byte keeps its spelling, and what stands between the
/// strings keeps its place, so doing it twice gives `literal` again. Gives
/// nothing for a Unicode escape, which spells several bytes at once.
std::optional<std::string> swapInLiteral(StringRef literal, size_t size);

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_PROTOBUF_STRINGLITERAL_H
