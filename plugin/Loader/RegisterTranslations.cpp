//===- RegisterTranslations.cpp - For a tool that translates --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mlir-endian/Register.h"

#include "Loader/Translations.h"

#include <mutex>

void mlir::endian::registerEndianForTranslations() {
  static std::once_flag once;
  std::call_once(once, repairTranslations, registerEndian);
}
