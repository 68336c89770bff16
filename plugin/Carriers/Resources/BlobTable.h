//===- BlobTable.h - The byte order of each blob ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A parsed blob keeps its file's order until an attribute says what it holds.
// It is then swapped once and stays in the host's order, as do blobs that
// passes create. Output leaves it as it is, so printing never disturbs a pass.
// Under `--endian-blob-memory=little`, read "little-endian" for "the host's".
//
// One blob cannot be in the host's order at two widths. An attribute that views
// it at a second width is therefore bound to a shadow: a copy with the same
// key, kept outside the dialect's manager, which output maps back.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_CARRIERS_RESOURCES_BLOBTABLE_H
#define ENDIAN_CARRIERS_RESOURCES_BLOBTABLE_H

#include "Carriers/FileOrders.h"
#include "Carriers/Resources/BlobMemory.h"
#include "Carriers/Resources/BlobWarnings.h"
#include "Carriers/Resources/Reparser.h"

#include <map>
#include <mutex>

namespace mlir::endian {

/// One for each context. Safe across threads.
class BlobTable {
public:
  BlobTable(FileOrders orders, const BlobMemory &memory)
      : fileOrders(orders), memory(memory), warnings(memory) {}

  /// An interface that does what `stock` does, with its blobs in this table.
  std::unique_ptr<OpAsmDialectInterface>
  wrap(std::unique_ptr<OpAsmDialectInterface> stock);

  /// Gives every attribute under `root` its parsed blob in the host's order.
  void convertViews(Operation *root);

  /// The bytecode writer numbers only the first handle that it meets for a key,
  /// be that a shadow or not. This gives that one for `handle`.
  AsmDialectResourceHandle getNumberedHandle(AsmDialectResourceHandle handle);

  /// See `BlobWarnings`.
  void holdWarnings();
  void releaseWarnings();

  /// For a pass that is about to run on `op`.
  void beforePass(Operation *op);

  /// For a context whose passes run unseen. Stops if they `mayComeFirst`,
  /// before anything has been converted.
  void noteUnseenPasses(bool mayComeFirst);

private:
  class Interface;
  class Output;
  using Lock = std::lock_guard<std::recursive_mutex>;

  struct Shadow {
    DialectResourceBlobManager manager;
    BlobEntry *entry = nullptr;
  };

  struct Parsed {
    /// Where the data was last seen. If it has moved, a pass has replaced it.
    ArrayRef<char> data;
    /// What has put it in the host's order. Nothing before any view.
    std::optional<Swap> swap;
    /// The file's bytes, if they are read-only and so had to be copied.
    std::optional<AsmResourceBlob> original;
    std::map<Swap, Shadow> shadows;
    /// Whether that makes it impossible to write in another order than it had.
    bool hasTwoWidths = false;
  };

  /// This settles the order in memory, so it waits until there is a blob.
  FileOrders getOrders() const;

  /// Whether any blob has been read from a file.
  bool hasParsedBlobs();
  /// Notes that `entry` has just been read from a file.
  void addParsed(BlobEntry &entry);
  /// Null for a blob that a pass created or replaced.
  Parsed *findParsed(BlobEntry &entry);
  /// The entry that `handle` is a shadow of, or else its own.
  BlobEntry *getOriginal(AsmDialectResourceHandle handle);

  /// The entry that has the blob of `use` in the host's order.
  BlobEntry *convert(const ResourceUse &use, Location location);
  /// Puts first the viewers that are hardest to bind to a shadow.
  void sortByClaim(std::vector<BlobViewer> &viewers);
  /// Returns whether it changed the IR, which it does only if `mayRebind`.
  bool bindViewers(Operation *root, bool mayRebind);

  FileOrders fileOrders;
  const BlobMemory &memory;
  std::recursive_mutex mutex;
  DenseMap<BlobEntry *, std::unique_ptr<Parsed>> parsed;
  DenseMap<BlobEntry *, BlobEntry *> originalOfShadow, firstOfKey;
  /// Shadows of replaced blobs, which attributes may still point at.
  std::vector<std::unique_ptr<Parsed>> retired;
  /// The bytecode writer reads a blob long after it was handed it.
  DenseMap<BlobEntry *, SmallVector<char, 0>> outputCopies;
  BlobWarnings warnings;
  bool hasUnseenPasses = false;
  Reparser reparser;
};

} // namespace mlir::endian

#endif // ENDIAN_CARRIERS_RESOURCES_BLOBTABLE_H
