//===- BlobMemory.cpp - The order of blobs in memory ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Carriers/Resources/BlobMemory.h"

#include "mlir/IR/Diagnostics.h"

using namespace mlir;
using namespace mlir::endian;

AsmResourceBlob endian::copySwapped(const AsmResourceBlob &blob,
                                    ArrayRef<Swap> swaps) {
  ArrayRef<char> in = blob.getData();
  AsmResourceBlob copy = HeapAsmResourceBlob::allocate(
      in.size(), blob.getDataAlignment(), blob.isMutable());
  MutableArrayRef<char> out(const_cast<char *>(copy.getData().data()),
                            in.size());
  for (Swap swap : swaps)
    swap.apply(std::exchange(in, out), out, "resources");
  return copy;
}

FailureOr<AsmResourceBlob> BlobMemory::convert(Location location,
                                               AsmResourceBlob blob,
                                               ByteLayout layout,
                                               BlobOrder order) const {
  Fit fit = fitLayout(layout, blob.getData().size());
  meet(location, blob, fit.swap);
  if (failed(verifyOrder()))
    return failure();
  if (order == getOrder())
    return FailureOr<AsmResourceBlob>(std::move(blob));
  if (!fit.isUsable())
    return emitError(location, "a blob ")
           << fit.fault << ", so its byte order cannot be converted";
  if (llvm::endianness::native == llvm::endianness::big &&
      fit.swap.changesBytes() && !blob.getData().empty())
    return copySwapped(blob, fit.swap);
  return FailureOr<AsmResourceBlob>(std::move(blob));
}
