//===- Notes.h - What a process tells the harness ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each distinct note is one line, appended to the file `MLIR_ENDIAN_NOTES`.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_SUPPORT_NOTES_H
#define ENDIAN_SUPPORT_NOTES_H

#include "llvm/ADT/StringRef.h"

namespace mlir::endian {

/// Notes that `repair` has made something differ from what stock MLIR does.
/// The harness takes a test without such a note to need no repairs.
void noteRepair(llvm::StringRef repair);

/// Notes that `MLIR_ENDIAN_BLOB_GUESS` has stood in for the order of `file`.
void noteGuess(llvm::StringRef file);

/// While one exists, its thread's notes are dropped.
class NoteSilencer {
public:
  NoteSilencer();
  NoteSilencer(const NoteSilencer &) = delete;
  ~NoteSilencer();
};

} // namespace mlir::endian

#endif // ENDIAN_SUPPORT_NOTES_H
