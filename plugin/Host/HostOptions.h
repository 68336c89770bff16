//===- HostOptions.h - The host tool's command line -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_HOST_HOSTOPTIONS_H
#define ENDIAN_HOST_HOSTOPTIONS_H

#include "llvm/ADT/StringRef.h"

namespace mlir::endian {

/// Whether the host tool was given `--name`.
bool isHostOptionGiven(llvm::StringRef name);

/// Whether the host is an `mlir-opt` that was given no pass, and so does
/// nothing with its input but write it out again.
bool hostOnlyRoundTrips();

/// Acts as if `--name=value` had been given. Returns whether that worked.
bool addHostOption(llvm::StringRef name, llvm::StringRef value);

} // namespace mlir::endian

#endif // ENDIAN_HOST_HOSTOPTIONS_H
