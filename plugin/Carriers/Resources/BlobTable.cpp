//===- BlobTable.cpp - The byte order of each blob ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Carriers/Resources/BlobTable.h"

#include "Support/Message.h"
#include "Support/Walk.h"

#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace mlir::endian;

/// A rebuilt attribute can bring more to light, but not without end.
static constexpr int maxRebindingRounds = 4;

void BlobTable::holdWarnings() {
  Lock lock(mutex);
  warnings.hold();
}

void BlobTable::releaseWarnings() {
  Lock lock(mutex);
  warnings.release();
}

void BlobTable::beforePass(Operation *op) {
  releaseWarnings();
  if (!op->getParentOp())
    convertViews(op);
}

void BlobTable::noteUnseenPasses(bool mayComeFirst) {
  Lock lock(mutex);
  warnings.release();
  if (!std::exchange(hasUnseenPasses, true) && mayComeFirst &&
      hasParsedBlobs() && getOrders().swapsInput())
    stop({}, "with an action handler and without verification, a pass may have "
             "read resources in the wrong order; turn verification back on");
}

FileOrders BlobTable::getOrders() const {
  FileOrders orders = fileOrders;
  if (memory.getOrder() == BlobOrder::Little)
    orders.memory = llvm::endianness::little;
  return orders;
}

bool BlobTable::hasParsedBlobs() {
  return !parsed.empty() || !originalOfShadow.empty();
}

void BlobTable::addParsed(BlobEntry &entry) {
  Lock lock(mutex);
  std::unique_ptr<Parsed> &record = parsed[&entry];
  if (record)
    retired.push_back(std::move(record));
  record = std::make_unique<Parsed>();
  record->data = entry.getBlob()->getData();
}

BlobTable::Parsed *BlobTable::findParsed(BlobEntry &entry) {
  auto it = parsed.find(&entry);
  if (it == parsed.end())
    return nullptr;
  ArrayRef<char> was = it->second->data, is = entry.getBlob()->getData();
  if (was.data() == is.data() && was.size() == is.size())
    return it->second.get();
  retired.push_back(std::move(it->second));
  parsed.erase(it);
  return nullptr;
}

BlobEntry *BlobTable::getOriginal(AsmDialectResourceHandle handle) {
  BlobEntry *original = originalOfShadow.lookup(getEntry(handle));
  return original ? original : getEntry(handle);
}

AsmDialectResourceHandle
BlobTable::getNumberedHandle(AsmDialectResourceHandle handle) {
  Lock lock(mutex);
  BlobEntry *original = getOriginal(handle);
  BlobEntry *first = firstOfKey.lookup(original);
  return withEntry(handle, first ? first : original);
}

BlobEntry *BlobTable::convert(const ResourceUse &use, Location location) {
  BlobEntry *entry = getOriginal(use.handle);
  AsmResourceBlob *blob = entry->getBlob();
  Parsed *record = blob ? findParsed(*entry) : nullptr;
  if (!record)
    return entry;

  FileOrders orders = getOrders();
  bool changesOutput = orders.input != orders.output;
  Fit fit = fitResource(use.layout, blob->getData().size());
  if (!fit.fault.empty() && (orders.swapsInput() || changesOutput))
    warnings.add(*entry, location, fit.fault, changesOutput, fit.isUsable());

  if (!record->swap) {
    memory.meet(location, *blob, fit.swap);
    record->swap = fit.swap;
    if (!orders.swapsInput() || !fit.swap.changesBytes())
      return entry;
    if (blob->isMutable()) {
      fit.swap.apply(blob->getData(), blob->getMutableData(), "resources");
      return entry;
    }
    // Moving out of a blob leaves it without a deleter.
    record->original.emplace(std::move(*blob));
    entry->setBlob(copySwapped(*record->original, fit.swap));
    record->data = entry->getBlob()->getData();
  }
  if (fit.swap != *record->swap && changesOutput)
    record->hasTwoWidths = true;
  if (fit.swap == *record->swap || !orders.swapsInput())
    return entry;

  Shadow &shadow = record->shadows[fit.swap];
  if (!shadow.entry) {
    shadow.entry = &shadow.manager.insert(
        entry->getKey(), copySwapped(*blob, {*record->swap, fit.swap}));
    originalOfShadow[shadow.entry] = entry;
  }
  return shadow.entry;
}

void BlobTable::sortByClaim(std::vector<BlobViewer> &viewers) {
  auto free = std::stable_partition(
      viewers.begin(), viewers.end(),
      [](const BlobViewer &viewer) { return bool(viewer.pinnedBy); });

  // Parsing is tried only if pinned viewers disagree.
  DenseMap<BlobEntry *, Swap> swaps;
  auto disagrees = [&](const ResourceUse &use) {
    BlobEntry *entry = getEntry(use.handle);
    if (!entry->getBlob())
      return false;
    Swap swap =
        fitResource(use.layout, entry->getBlob()->getData().size()).swap;
    return swaps.try_emplace(entry, swap).first->second != swap;
  };
  if (std::any_of(viewers.begin(), free, [&](const BlobViewer &viewer) {
        return llvm::any_of(viewer.uses, disagrees);
      }))
    std::stable_partition(viewers.begin(), free, [&](const BlobViewer &viewer) {
      return !reparser.canRebuild(viewer.pinnedBy);
    });
}

bool BlobTable::bindViewers(Operation *root, bool mayRebind) {
  std::vector<BlobViewer> viewers = findViewers(root);
  sortByClaim(viewers);

  DenseMap<Attribute, Attribute> rebound;
  llvm::MapVector<Attribute, Reparser::Changes> toReparse;
  for (const BlobViewer &viewer : viewers) {
    SmallVector<AsmDialectResourceHandle> handles;
    bool hasChanged = false;
    for (const ResourceUse &use : viewer.uses) {
      BlobEntry *entry = convert(use, viewer.location);
      handles.push_back(withEntry(use.handle, entry));
      if (entry == getEntry(use.handle))
        continue;
      if (!mayRebind ||
          (viewer.pinnedBy && !reparser.canRebuild(viewer.pinnedBy)))
        warnings.add(
            *entry, viewer.location,
            "has a second width in an attribute that cannot be rebuilt",
            /*changesOutput=*/false);
      else if (viewer.pinnedBy)
        toReparse[cast<Attribute>(viewer.pinnedBy)][use.handle] =
            handles.back();
      else
        hasChanged = true;
    }
    if (hasChanged) {
      auto attr = cast<Attribute>(viewer.element);
      rebound[attr] =
          getCarriers(attr.getDialect()).replaceResources(attr, handles);
    }
  }
  for (auto &[attr, changes] : toReparse)
    rebound[attr] = reparser.rebuild(attr, changes);
  if (rebound.empty())
    return false;

  AttrTypeReplacer replacer;
  replacer.addReplacement([&](Attribute attr) -> std::optional<Attribute> {
    if (Attribute replacement = rebound.lookup(attr))
      return replacement;
    return std::nullopt;
  });
  applyReplacer(root, replacer);
  return true;
}

void BlobTable::convertViews(Operation *root) {
  Lock lock(mutex);
  if (!hasParsedBlobs())
    return;
  // The last round changes nothing, and so warns of all that is still wrong.
  for (int round = 0; bindViewers(root, round != maxRebindingRounds); ++round)
    ;
  reparser.forget();
}
