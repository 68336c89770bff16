//===- Sniff.h - Tells TensorFlow's files from MLIR's -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This runs on every input of the host tool, so it looks at the start of the
// file only and needs no libprotobuf.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_FORMATS_SNIFF_H
#define ENDIAN_FORMATS_SNIFF_H

#include "llvm/Support/MemoryBufferRef.h"

namespace mlir::endian {

enum class FileSyntax { Other, ProtoText, ProtoBinary, TFLite };

/// Gives `Other` for all valid MLIR, and for whatever else is in doubt.
FileSyntax sniff(llvm::MemoryBufferRef file);

/// For a file that is known not to be MLIR. Never gives `Other`.
FileSyntax sniffForeign(llvm::MemoryBufferRef file);

/// Drops the white space and `#` comments that start `text`.
llvm::StringRef skipProtoSpace(llvm::StringRef text);

/// The letters, digits and underscores that start `text`.
llvm::StringRef getTextName(llvm::StringRef text);

inline constexpr llvm::StringLiteral utf8ByteOrderMark = "\xEF\xBB\xBF";

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_SNIFF_H
