//===- Translations.h - What endian-translate can do ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_ENDIAN_TRANSLATE_TRANSLATIONS_H
#define ENDIAN_ENDIAN_TRANSLATE_TRANSLATIONS_H

namespace mlir::endian {

/// Adds the imports, exports and conversions to MLIR's list of translations.
void registerTranslations();

} // namespace mlir::endian

#endif // ENDIAN_ENDIAN_TRANSLATE_TRANSLATIONS_H
