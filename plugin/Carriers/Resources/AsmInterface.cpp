//===- AsmInterface.cpp - Blobs on their way in and out -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every parser, printer and bytecode writer reaches a dialect's blobs through
// its `OpAsmDialectInterface`.
//
//===----------------------------------------------------------------------===//

#include "Carriers/Resources/BlobTable.h"

#include "Support/Wrappers.h"

using namespace mlir;
using namespace mlir::endian;

/// Passes on the resources of one printing of `root`, with the blobs of
/// `manager` in the output's order.
class BlobTable::Output : public ResourceBuilderWrapper {
public:
  Output(BlobTable &table, Operation *root, DialectResourceBlobManager &manager,
         AsmResourceBuilder &next)
      : ResourceBuilderWrapper(next), table(table), root(root),
        manager(manager) {}

  void buildBlob(StringRef key, ArrayRef<char> data,
                 uint32_t alignment) override {
    BlobEntry *entry = manager.lookup(key);
    Swap swap;
    if (entry && entry->getBlob() &&
        entry->getBlob()->getData().data() == data.data())
      std::tie(data, swap) = getSource(*entry);
    if (!swap.changesBytes())
      return ResourceBuilderWrapper::buildBlob(key, data, alignment);
    SmallVector<char, 0> &copy = table.outputCopies[entry];
    copy.resize_for_overwrite(data.size());
    swap.apply(data, copy, "resources");
    ResourceBuilderWrapper::buildBlob(key, ArrayRef<char>(copy), alignment);
  }

private:
  /// The bytes to write, and the swap that they have yet to get.
  std::pair<ArrayRef<char>, Swap> getSource(BlobEntry &entry);
  Swap getSwapOfCreated(BlobEntry &entry);

  BlobTable &table;
  Operation *root;
  DialectResourceBlobManager &manager;
  /// Filled when the first blob that a pass created is met.
  std::optional<
      DenseMap<BlobEntry *, SmallVector<std::pair<ByteLayout, Location>, 1>>>
      views;
};

Swap BlobTable::Output::getSwapOfCreated(BlobEntry &entry) {
  if (!views) {
    views.emplace();
    for (const BlobViewer &viewer : findViewers(root))
      for (const ResourceUse &use : viewer.uses)
        (*views)[getEntry(use.handle)].emplace_back(use.layout,
                                                    viewer.location);
  }
  auto &uses = (*views)[&entry];
  if (uses.empty())
    uses.emplace_back(ByteLayout(), root->getLoc());
  std::optional<Swap> swap;
  for (auto &[layout, location] : uses) {
    Fit fit = fitResource(layout, entry.getBlob()->getData().size());
    if (fit.isUsable() && fit.swap != swap.value_or(fit.swap))
      fit = {Swap(), "was created with two widths"};
    if (!fit.fault.empty())
      table.warnings.add(entry, location, fit.fault, /*changesOutput=*/true,
                         fit.isUsable());
    if (!fit.isUsable())
      return Swap();
    swap = fit.swap;
  }
  return *swap;
}

std::pair<ArrayRef<char>, Swap> BlobTable::Output::getSource(BlobEntry &entry) {
  FileOrders orders = table.getOrders();
  ArrayRef<char> data = entry.getBlob()->getData();
  Parsed *record = table.findParsed(entry);
  if (record && !record->swap && !orders.areNative())
    table.warnings.add(entry, root->getLoc(), "has no element type",
                       orders.input != orders.output);
  if (record && record->hasTwoWidths) {
    table.warnings.add(entry, root->getLoc(), "has two widths",
                       /*changesOutput=*/true);
    orders.output = orders.input;
  }
  if (!orders.swapsOutput())
    return {data, Swap()};
  if (record && record->original && orders.output == orders.input)
    return {record->original->getData(), Swap()};
  return {data,
          record ? record->swap.value_or(Swap()) : getSwapOfCreated(entry)};
}

class BlobTable::Interface : public AsmInterfaceWrapper {
public:
  Interface(BlobTable &table, std::unique_ptr<OpAsmDialectInterface> stock)
      : AsmInterfaceWrapper(std::move(stock)), table(table) {}

  FailureOr<AsmDialectResourceHandle>
  declareResource(StringRef key) const override {
    Lock lock(table.mutex);
    if (auto handle = table.reparser.lookup(getDialect(), key))
      return *handle;
    return AsmInterfaceWrapper::declareResource(key);
  }

  LogicalResult parseResource(AsmParsedResourceEntry &parsed) const override {
    if (failed(AsmInterfaceWrapper::parseResource(parsed)))
      return failure();
    BlobEntry *entry = getManager().lookup(parsed.getKey());
    if (entry && entry->getBlob())
      table.addParsed(*entry);
    return success();
  }

  void buildResources(Operation *op,
                      const SetVector<AsmDialectResourceHandle> &referenced,
                      AsmResourceBuilder &builder) const override {
    Lock lock(table.mutex);
    table.warnings.noteOutput();
    // A blob and its shadows are written once.
    SetVector<AsmDialectResourceHandle> originals;
    for (AsmDialectResourceHandle handle : referenced) {
      BlobEntry *original = table.getOriginal(handle);
      if (originals.insert(withEntry(handle, original)))
        table.firstOfKey[original] = getEntry(handle);
    }
    Output output(table, op, getManager(), builder);
    AsmInterfaceWrapper::buildResources(op, originals, output);
  }

private:
  DialectResourceBlobManager &getManager() const {
    return getDialect()
        ->getRegisteredInterface<ResourceBlobManagerDialectInterface>()
        ->getBlobManager();
  }

  BlobTable &table;
};

std::unique_ptr<OpAsmDialectInterface>
BlobTable::wrap(std::unique_ptr<OpAsmDialectInterface> stock) {
  return std::make_unique<Interface>(*this, std::move(stock));
}
