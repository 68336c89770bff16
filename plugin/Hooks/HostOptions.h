//===- HostOptions.h - The host tool's command line -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_HOOKS_HOSTOPTIONS_H
#define ENDIAN_HOOKS_HOSTOPTIONS_H

#include "llvm/ADT/StringRef.h"

namespace mlir::endian {

/// Whether the host tool has an option called `name`.
bool hasHostOption(llvm::StringRef name);

/// Acts as if `--name=value` had been given. Returns whether that worked.
bool addHostOption(llvm::StringRef name, llvm::StringRef value);

} // namespace mlir::endian

#endif // ENDIAN_HOOKS_HOSTOPTIONS_H
