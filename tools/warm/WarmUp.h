//===- WarmUp.h - Runs the code that most tests need ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_WARM_WARMUP_H
#define ENDIAN_WARM_WARMUP_H

#include "llvm/ADT/StringMap.h"

namespace mlir {
class DialectRegistry;
class Translation;

namespace endian {

void warmUpOpt(DialectRegistry &registry);
void warmUpTranslations(const llvm::StringMap<Translation *> &translations);

} // namespace endian
} // namespace mlir

#endif // ENDIAN_WARM_WARMUP_H
