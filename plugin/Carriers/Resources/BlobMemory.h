//===- BlobMemory.h - The order of blobs in memory --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_CARRIERS_RESOURCES_BLOBMEMORY_H
#define ENDIAN_CARRIERS_RESOURCES_BLOBMEMORY_H

#include "Carriers/Layouts.h"
#include "mlir-endian/BlobOrder.h"

namespace mlir::endian {

/// A copy of `blob` that is as writable as `blob`, after each of `swaps`.
AsmResourceBlob copySwapped(const AsmResourceBlob &blob, ArrayRef<Swap> swaps);

/// Every context has one, so that a blob which does not fit fails on any host.
class BlobMemory : public BlobOrderInterface {
public:
  using BlobOrderInterface::BlobOrderInterface;

  FailureOr<AsmResourceBlob> convert(Location location, AsmResourceBlob blob,
                                     ByteLayout layout,
                                     BlobOrder order) const override;

  /// The order in which the context keeps blobs. The first call settles it.
  virtual BlobOrder getOrder() const = 0;

  /// Notes a blob at `location`, whose order matters if `swap` changes it.
  virtual void meet(Location location, const AsmResourceBlob &blob,
                    Swap swap) const = 0;

  /// Fails, with an error, if code may mean another order for a blob that has
  /// been met.
  virtual LogicalResult verifyOrder() const = 0;

  /// Whether the process may have code for blobs other than upstream's and
  /// ours.
  virtual bool hasOtherBlobCode() const = 0;
};

} // namespace mlir::endian

#endif // ENDIAN_CARRIERS_RESOURCES_BLOBMEMORY_H
