//===- Input.h - Lets a host tool read TensorFlow's files -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_LOADER_INPUT_H
#define ENDIAN_LOADER_INPUT_H

#include "Dialect/FormatSupport.h"

namespace mlir::endian {

/// Registers `--endian-input-format` and `--endian-expansion-limit`, once.
void registerInputOptions();

/// What those options say.
ReadOptions getReadOptions();

/// Makes `parseSourceFile` import TensorFlow's formats. Call it once.
void installInputHook();

} // namespace mlir::endian

#endif // ENDIAN_LOADER_INPUT_H
