//===- Sniff.h - Tells TensorFlow's files from MLIR's -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This runs on every input of the host tool, so it looks at the ends of the
// file only and needs no libprotobuf.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_FORMATS_SNIFF_H
#define ENDIAN_FORMATS_SNIFF_H

#include "llvm/Support/MemoryBufferRef.h"

namespace mlir::endian {

enum class FileSyntax { Other, ProtoText, ProtoBinary, TFLite, Foreign };

/// Gives `Other` for all valid MLIR, and for whatever else is in doubt.
FileSyntax sniff(llvm::MemoryBufferRef file);

/// For a file that is known not to be MLIR. Never gives `Other`.
FileSyntax sniffNonMLIR(llvm::MemoryBufferRef file);

/// What a `Foreign` file is, such as "a NumPy array". Empty for any other.
llvm::StringRef nameForeignFile(llvm::MemoryBufferRef file);

inline constexpr llvm::StringLiteral utf8ByteOrderMark = "\xEF\xBB\xBF";

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_SNIFF_H
