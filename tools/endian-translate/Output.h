//===- Output.h - Writes whole or not at all --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_ENDIAN_TRANSLATE_OUTPUT_H
#define ENDIAN_ENDIAN_TRANSLATE_OUTPUT_H

#include "mlir/Support/LLVM.h"

namespace mlir::endian {

using WriteFn = function_ref<LogicalResult(raw_ostream &)>;

/// Prints an error that has no place in the input.
LogicalResult reportToolError(const Twine &message);

/// A regular file is replaced in one step, and only if `write` succeeds. It
/// keeps its permissions, and a link to it stays a link. `-` is stdout.
LogicalResult writeFile(StringRef path, WriteFn write);

/// Makes the folder `to`, which may exist if it is empty, a copy of `from`. It
/// appears in one step, after `finish` has had its way with the copy.
LogicalResult copyFolder(StringRef from, StringRef to,
                         function_ref<LogicalResult(StringRef copy)> finish);

} // namespace mlir::endian

#endif // ENDIAN_ENDIAN_TRANSLATE_OUTPUT_H
