//===- Translations.h - What endian-translate can do ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_ENDIAN_TRANSLATE_TRANSLATIONS_H
#define ENDIAN_ENDIAN_TRANSLATE_TRANSLATIONS_H

#include "mlir/Tools/mlir-translate/Translation.h"

namespace mlir::endian {

/// The options that `--help` lists.
llvm::cl::OptionCategory &getToolCategory();

/// Adds the imports, exports and conversions to MLIR's list of translations.
void registerTranslations();

/// Whether `translation` gives a file of the format that it reads.
bool keepsFormat(const Translation *translation);

} // namespace mlir::endian

#endif // ENDIAN_ENDIAN_TRANSLATE_TRANSLATIONS_H
