//===- LoadedFiles.h - The files of this process ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_HOST_LOADEDFILES_H
#define ENDIAN_HOST_LOADEDFILES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace mlir::endian::host {

/// The program or a shared library, as it lies in memory.
struct LoadedFile {
  std::string path;
  /// The linker's digest of the file, if it has one.
  llvm::StringRef buildID;
  /// The types of its notes from mlir-endian/BlobMemory.h.
  llvm::SmallVector<unsigned> notes;
  /// The names of the symbols that it imports and exports.
  llvm::StringRef symbolNames;
  /// Its code and constants, with those names among them.
  llvm::SmallVector<llvm::StringRef> readOnlySegments;
  /// Whether this copy of mlir-endian is in it.
  bool hasOurCode = false;
};

/// No file is unloaded during a call of `visit`. A system other than Linux
/// shows one file, of which it is known only that it has our code.
void forEachLoadedFile(llvm::function_ref<void(const LoadedFile &)> visit);

/// How many files have been loaded, and unloaded, so far.
struct LoadCounts {
  uint64_t loaded = 0, unloaded = 0;
};
LoadCounts getLoadCounts();

} // namespace mlir::endian::host

#endif // ENDIAN_HOST_LOADEDFILES_H
