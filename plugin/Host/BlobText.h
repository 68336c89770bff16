//===- BlobText.h - Prints a blob without copying it ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Handed a swapped copy of a blob, MLIR's text printer would make two more of
// its digits. This reaches past the printer's builder to its stream instead,
// and swaps piece by piece. It holds for MLIR 19 and 22, and is not tried with
// others; test/Unit/Hooks/BlobTextTest.cpp fails if it stops holding.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_HOST_BLOBTEXT_H
#define ENDIAN_HOST_BLOBTEXT_H

#include "mlir/IR/AsmState.h"

namespace mlir::endian {

/// Does what `builder.buildBlob` would do for `data` with its components of
/// `width` bytes swapped. Does nothing, and returns false, unless `builder` is
/// that of the text printer.
bool tryPrintSwappedBlob(AsmResourceBuilder &builder, StringRef key,
                         ArrayRef<char> data, size_t width, uint32_t alignment);

} // namespace mlir::endian

#endif // ENDIAN_HOST_BLOBTEXT_H
