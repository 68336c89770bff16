//===- BlobTable.h - Tracks the byte order of each blob ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A parsed blob keeps its file's order until an attribute says what it holds.
// It is then swapped once and stays in the host's order, as do blobs that
// passes create. Output leaves it as it is, so printing never disturbs a pass.
//
// One blob cannot be in the host's order at two widths. An attribute that views
// it at a second width is therefore bound to a shadow: a copy with the same
// key, kept outside the dialect's manager, which output maps back.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_CARRIERS_RESOURCES_BLOBTABLE_H
#define ENDIAN_CARRIERS_RESOURCES_BLOBTABLE_H

#include "Carriers/Resources/BlobViews.h"
#include "Loader/Hooks.h"

#include <map>
#include <mutex>

namespace mlir::endian {

/// One for each context, owned by its builtin dialect. Safe across threads.
class BlobTable : public DialectInterface::Base<BlobTable> {
public:
  BlobTable(Dialect *builtin, FileOrders orders)
      : Base(builtin), orders(orders) {}

  /// Null if blobs need no conversion in `context`.
  static BlobTable *find(MLIRContext *context);

  /// Notes that `entry` has just been read from a file.
  void addParsed(BlobEntry &entry);

  /// Gives every attribute under `root` its parsed blob in the host's order.
  void convertViews(Operation *root);

  /// While an attribute is being bound to a shadow, the handle for `key`.
  std::optional<AsmDialectResourceHandle> getRebinding(Dialect *dialect,
                                                       StringRef key);

  /// The blobs to write for `handles`: one for each key.
  SetVector<AsmDialectResourceHandle>
  mergeShadows(ArrayRef<AsmDialectResourceHandle> handles);

  /// The bytecode writer numbers only the first handle that it meets for a key,
  /// and lists them to `mergeShadows` before it writes any. This gives `attr`
  /// bound to those handles.
  Attribute bindForBytecode(Attribute attr);

  /// Writes the blobs of one printing of `root` in the output's byte order.
  class Output {
  public:
    Output(BlobTable &table, Operation *root)
        : lock(table.mutex), table(table), root(root) {}

    void write(BlobEntry &entry, StringRef key, uint32_t alignment,
               AsmResourceBuilder &builder);

  private:
    /// The bytes to write, and the width at which they have yet to be swapped.
    std::pair<ArrayRef<char>, size_t> getSource(BlobEntry &entry);
    size_t getWidthOfCreated(BlobEntry &entry);

    std::lock_guard<std::recursive_mutex> lock;
    BlobTable &table;
    Operation *root;
    /// Filled when the first blob that a pass created is met.
    std::optional<
        DenseMap<BlobEntry *, SmallVector<std::pair<BlobView, Location>, 1>>>
        views;
  };

private:
  struct Shadow {
    DialectResourceBlobManager manager;
    BlobEntry *entry = nullptr;
  };

  struct Parsed {
    /// Where the data was last seen. If it has moved, a pass has replaced it.
    ArrayRef<char> data;
    /// The component size at which it is in the host's order; 0 before any
    /// view.
    size_t width = 0;
    /// The file's bytes, if they are read-only and so had to be copied.
    std::optional<AsmResourceBlob> original;
    std::map<size_t, Shadow> shadows;
    /// Whether that makes it impossible to write in another order than it had.
    bool hasTwoWidths = false;
  };

  /// The entry that `handle` is a shadow of, or else its own.
  BlobEntry *getOriginal(AsmDialectResourceHandle handle);

  /// Null for a blob that a pass created or replaced.
  Parsed *findParsed(BlobEntry &entry);
  ArrayRef<BlobView> getViews(Attribute attr);

  /// The entry that has the blob of `view` in the host's order.
  BlobEntry *convert(const BlobView &view, Location location);
  Attribute rebind(Attribute attr, Location location,
                   function_ref<BlobEntry *(const BlobView &)> choose);
  void warnOfUnconverted(BlobEntry &entry, Location location, const Twine &why,
                         bool changesOutput);

  FileOrders orders;
  std::recursive_mutex mutex;
  DenseMap<BlobEntry *, std::unique_ptr<Parsed>> parsed;
  DenseMap<BlobEntry *, BlobEntry *> originalOfShadow, firstOfKey;
  /// Shadows of replaced blobs, which attributes may still point at.
  std::vector<std::unique_ptr<Parsed>> retired;
  /// The bytecode writer reads a blob long after it was handed it.
  DenseMap<BlobEntry *, SmallVector<char, 0>> outputCopies;
  DenseMap<Attribute, SmallVector<BlobView, 1>> viewCache;
  DenseSet<BlobEntry *> warned;
  SmallVector<AsmDialectResourceHandle> rebindings;
};

} // namespace mlir::endian

MLIR_DECLARE_EXPLICIT_TYPE_ID(mlir::endian::BlobTable)

#endif // ENDIAN_CARRIERS_RESOURCES_BLOBTABLE_H
