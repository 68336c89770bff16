//===- HostOptions.h - The host tool's command line -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The names of MLIR's own options here hold for MLIR 19 to 23.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_HOST_HOSTOPTIONS_H
#define ENDIAN_HOST_HOSTOPTIONS_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace mlir::endian::host {

bool hasOption(llvm::StringRef name);

/// Acts as if `--name=value` had been given. Returns whether that worked.
bool addOption(llvm::StringRef name, llvm::StringRef value);

/// Has the tool load `path` as a dialect plugin, if it has an option for that.
void loadAsDialectPlugin(llvm::StringRef path);

/// The value of `--spirv-save-validation-files-with-prefix`, from MLIR 22.
std::string getSPIRVCopyPrefix();

/// Whether the tool has `MlirOptMain`'s options. That driver does nothing with
/// its input but run passes and write it out again.
bool hasOptDriver();

/// Whether the tool may have been told not to verify its input.
bool maySkipVerifyingInput();

} // namespace mlir::endian::host

#endif // ENDIAN_HOST_HOSTOPTIONS_H
