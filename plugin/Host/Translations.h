//===- Translations.h - The translations that a tool has --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Only the parser of their option lists them, and only as constants. The
// registry behind it is not constant, in MLIR 19 to 23.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_HOST_TRANSLATIONS_H
#define ENDIAN_HOST_TRANSLATIONS_H

#include "llvm/ADT/StringMap.h"

namespace mlir {
class Translation;
} // namespace mlir

namespace mlir::endian::host {

/// The registered translations by name, to be run or replaced.
llvm::StringMap<Translation *> getTranslations();

} // namespace mlir::endian::host

#endif // ENDIAN_HOST_TRANSLATIONS_H
