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
/// `getCopyPrefix` gives the start of the paths under which the serializer also
/// saves each binary, or nothing.
TranslateFunction makeSPIRVPortable(StringRef name, TranslateFunction stock,
                                    std::string (*getCopyPrefix)());

} // namespace mlir::endian

#endif // ENDIAN_CARRIERS_SPIRV_TRANSLATIONS_H
