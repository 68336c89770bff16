//===- Translations.h - Repairs a tool's translations -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_LOADER_TRANSLATIONS_H
#define ENDIAN_LOADER_TRANSLATIONS_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace mlir::endian {

/// Makes each translation that has been registered give its context what
/// `addTo` registers, and makes SPIR-V's portable. Call it once.
void repairTranslations(void (*addTo)(DialectRegistry &));

} // namespace mlir::endian

#endif // ENDIAN_LOADER_TRANSLATIONS_H
