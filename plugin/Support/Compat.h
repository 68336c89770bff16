//===- Compat.h - Differences between MLIR versions -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The project builds against MLIR 19 and 22. No other C++ file tests the
// version. This header sits below every folder of the plugin.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_SUPPORT_COMPAT_H
#define ENDIAN_SUPPORT_COMPAT_H

#include "llvm/Config/llvm-config.h"

namespace mlir::endian::compat {

/// Before MLIR 20 a tf32 is stored in 32 bits, of which it fills only 19.
inline constexpr bool hasPaddedTF32 = LLVM_VERSION_MAJOR < 20;

/// Whether Hooks/BlobText.cpp has been checked against this MLIR's printer.
inline constexpr bool isTextBuilderKnown =
    LLVM_VERSION_MAJOR == 19 || LLVM_VERSION_MAJOR == 22;

} // namespace mlir::endian::compat

#endif // ENDIAN_SUPPORT_COMPAT_H
