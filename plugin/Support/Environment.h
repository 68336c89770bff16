//===- Environment.h - Switches in the environment --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_SUPPORT_ENVIRONMENT_H
#define ENDIAN_SUPPORT_ENVIRONMENT_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Process.h"

namespace mlir::endian {

/// Whether `variable` is set to something that does not say "no".
inline bool isSwitchedOn(llvm::StringRef variable) {
  std::string value = llvm::sys::Process::GetEnv(variable).value_or("");
  return !llvm::is_contained({"", "0", "false", "n", "no", "off"},
                             llvm::StringRef(value).trim().lower());
}

/// This is how `mlir-endian --stock` leaves out what is linked in.
inline bool isStockWanted() { return isSwitchedOn("MLIR_ENDIAN_STOCK"); }

/// This is how `mlir-endian --legalize-bitcast` reaches an unedited RUN line.
inline bool isLegalizingWanted() {
  return isSwitchedOn("MLIR_ENDIAN_LEGALIZE_BITCAST");
}

/// `mlir-endian lit` and `diff` check what a tool prints, and so let it guess.
inline bool mayGuess() {
  return !llvm::sys::Process::GetEnv("MLIR_ENDIAN_BLOB_GUESS")
              .value_or("")
              .empty();
}

} // namespace mlir::endian

#endif // ENDIAN_SUPPORT_ENVIRONMENT_H
