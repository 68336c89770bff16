//===- BlobViews.h - Finds how attributes view blobs ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A blob is untyped. Only the attributes that refer to it say what it holds.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_CARRIERS_RESOURCES_BLOBVIEWS_H
#define ENDIAN_CARRIERS_RESOURCES_BLOBVIEWS_H

#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::endian {

using BlobEntry = DialectResourceBlobManager::BlobEntry;

/// One attribute's use of a blob.
struct BlobView {
  AsmDialectResourceHandle handle;
  /// Null if the attribute does not say what the blob holds.
  ShapedType type;

  BlobEntry *getEntry() const {
    return static_cast<BlobEntry *>(handle.getResource());
  }

  /// The bytes in each component of the blob's elements, unless their type is
  /// unknown or the blob's size does not fit it.
  std::optional<size_t> getComponentBytes() const;

  /// Says why `getComponentBytes` has no answer.
  std::string describeFault() const;
};

/// Whether the resource handles of `dialect` point at a `BlobEntry`.
bool hasBlobManager(Dialect &dialect);

/// The views that `attr` has itself, as opposed to those of the attributes that
/// MLIR's walkers find inside it.
SmallVector<BlobView, 1> findOwnViews(Attribute attr);

/// The complete text of `attr`. Adds the handles in it to `handles`.
std::string printWithHandles(Attribute attr,
                             SetVector<AsmDialectResourceHandle> &handles);

} // namespace mlir::endian

#endif // ENDIAN_CARRIERS_RESOURCES_BLOBVIEWS_H
