//===- BlobGuard.h - Settles a context's blob order -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Upstream's code means the host's order by the bytes of a blob. Other code may
// mean that or a file's, and nothing shows which. So a big-endian process with
// such code stops at a blob whose order matters, unless it was told the order.
// A library may be loaded at any time, so the question comes up again each
// time.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_LOADER_BLOBGUARD_H
#define ENDIAN_LOADER_BLOBGUARD_H

#include "Carriers/Resources/BlobMemory.h"
#include "Host/LoadedFiles.h"

#include <mutex>

namespace mlir::endian {

/// One for each context, owned by its builtin dialect. Safe across threads.
class BlobGuard : public BlobMemory {
public:
  /// `given` is the order that the user had given when the context was made.
  BlobGuard(Dialect *builtin, std::optional<BlobOrder> given);

  /// Watches the blobs of a dialect that has a blob manager.
  void watch(Dialect &dialect);

  BlobOrder getOrder() const override;
  void meet(Location location, const AsmResourceBlob &blob,
            Swap swap) const override;
  LogicalResult verifyOrder() const override;
  bool hasOtherBlobCode() const override;

  /// `verifyOrder`, with the blobs under `root`, which code may have made.
  LogicalResult verify(Operation *root) const;

  /// Ends the process instead.
  void require(Operation *root) const;

private:
  using Lock = std::lock_guard<std::recursive_mutex>;

  /// What the files that are loaded now have to say.
  struct Survey {
    host::LoadCounts counts;
    /// From `MLIR_ENDIAN_STATE_BLOB_MEMORY`.
    std::optional<BlobOrder> stated;
    /// Failing that, the files whose code may touch blobs.
    std::vector<std::string> suspects;
  };
  const Survey &getSurvey() const;

  /// A location that outlives its attribute, which a context may free.
  struct Place {
    std::string file;
    unsigned line = 0, column = 0;
  };
  Location locateFirstBlob() const;

  /// Nothing if the process has to ask.
  std::optional<BlobOrder> findWantedOrder() const;
  void meetCreated(Operation *root) const;
  /// Why the process cannot go on, or nothing if it can.
  std::string findObjection() const;

  /// Whether nothing that happens later can put the order in doubt.
  const bool isCertain;
  const uint64_t unloadedAtStart = host::getLoadCounts().unloaded;
  SmallVector<Dialect *> watched;

  // A dialect's interface is constant to its callers.
  mutable std::recursive_mutex mutex;
  mutable std::optional<BlobOrder> order;
  /// Where the first blob was met whose order matters.
  mutable std::optional<Place> firstBlob;
  mutable Survey survey;
};

} // namespace mlir::endian

#endif // ENDIAN_LOADER_BLOBGUARD_H
