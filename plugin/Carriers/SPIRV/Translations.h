//===- Translations.h - SPIR-V files in translations ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_CARRIERS_SPIRV_TRANSLATIONS_H
#define ENDIAN_CARRIERS_SPIRV_TRANSLATIONS_H

#include "mlir/Tools/mlir-translate/Translation.h"

namespace mlir::endian {

/// `stock`, which is registered as `name`, with any SPIR-V file portable.
TranslateFunction makeSPIRVPortable(StringRef name, TranslateFunction stock);

} // namespace mlir::endian

#endif // ENDIAN_CARRIERS_SPIRV_TRANSLATIONS_H
