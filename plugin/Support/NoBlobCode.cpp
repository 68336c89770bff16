//===- NoBlobCode.cpp - Clears a file of touching blobs -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A program or library with this object says that no code in it touches the
// bytes of a blob, other than MLIR's and ours.
//
//===----------------------------------------------------------------------===//

#include "mlir-endian/BlobMemory.h"

#include "llvm/Support/Compiler.h"

MLIR_ENDIAN_ADD_NOTE(MLIR_ENDIAN_NOTE_NO_BLOB_CODE);

/// A link takes this object from an archive by asking for the symbol.
extern "C" LLVM_LIBRARY_VISIBILITY const char mlirEndianNoBlobCode = 0;
