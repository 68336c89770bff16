//===- Translations.cpp - The translations that a tool has ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/Translations.h"

#include "mlir/Tools/mlir-translate/Translation.h"

using namespace mlir;

llvm::StringMap<Translation *> endian::host::getTranslations() {
  llvm::cl::opt<const Translation *, false, TranslationParser> option("");
  TranslationParser &parser = option.getParser();
  llvm::StringMap<Translation *> translations;
  for (unsigned i = 0; i != parser.getNumOptions(); ++i) {
    const Translation *translation = nullptr;
    parser.parse(option, parser.getOption(i), "", translation);
    translations[parser.getOption(i)] = const_cast<Translation *>(translation);
  }
  option.removeArgument();
  return translations;
}
