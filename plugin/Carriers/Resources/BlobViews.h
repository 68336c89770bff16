//===- BlobViews.h - How attributes view blobs ------------------*- C++ -*-===//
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

#include "Carriers/Layouts.h"
#include "Support/Parts.h"

#include "mlir/IR/DialectResourceBlobManager.h"

namespace mlir::endian {

using BlobEntry = DialectResourceBlobManager::BlobEntry;

/// Whether the resource handles of `dialect` point at a `BlobEntry`.
bool hasBlobManager(Dialect &dialect);

inline BlobEntry *getEntry(AsmDialectResourceHandle handle) {
  return static_cast<BlobEntry *>(handle.getResource());
}

inline AsmDialectResourceHandle withEntry(AsmDialectResourceHandle handle,
                                          BlobEntry *entry) {
  return {entry, handle.getTypeID(), handle.getDialect()};
}

/// An attribute or a type that refers to blobs itself.
struct BlobViewer {
  AttrOrType element;
  Location location;
  SmallVector<ResourceUse, 1> uses;
  /// Null if a replacer can give it other handles. Otherwise what would have to
  /// be parsed again for that, which may be `element`.
  AttrOrType pinnedBy;
};

std::vector<BlobViewer> findViewers(Operation *root);

} // namespace mlir::endian

#endif // ENDIAN_CARRIERS_RESOURCES_BLOBVIEWS_H
