//===- BlobCode.h - Finds code that touches blobs ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Code cannot get at a blob, or put one in an attribute, without naming one of
// a few functions and types. BlobCode.cmake lists them, and those of upstream's
// files that name them. A file with MLIR inside names them all, so it is
// cleared only by being upstream's, or by a note from a link that saw its
// objects.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_HOST_BLOBCODE_H
#define ENDIAN_HOST_BLOBCODE_H

#include "Host/LoadedFiles.h"

namespace mlir {
class Dialect;
} // namespace mlir

namespace mlir::endian::host {

/// Whether `file` may have code that takes or makes the bytes of a blob, other
/// than upstream's and ours.
bool mayHaveBlobCode(const LoadedFile &file);

/// Whether `dialect`, which has a blob manager, has declared any blob.
bool hasBlobs(Dialect &dialect);

} // namespace mlir::endian::host

#endif // ENDIAN_HOST_BLOBCODE_H
