//===- BlobTable.cpp - Tracks the byte order of each blob -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Carriers/Resources/BlobTable.h"

#include "Host/BlobText.h"
#include "Host/HostOptions.h"
#include "Support/Swap.h"
#include "Support/Walk.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/BuiltinDialect.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
using namespace mlir::endian;
using llvm::endianness;

MLIR_DEFINE_EXPLICIT_TYPE_ID(mlir::endian::BlobTable)

/// Converts between the host's order and `order`.
static void convertBytes(ArrayRef<char> in, MutableArrayRef<char> out,
                         size_t width, endianness order) {
  convertDenseStorage(in, out, order == endianness::native ? 1 : width,
                      endianness::big);
}

/// A copy of `blob` that is as writable as `blob`, with each of `widths`
/// converted in turn.
static AsmResourceBlob copyConverted(const AsmResourceBlob &blob,
                                     ArrayRef<size_t> widths,
                                     endianness order) {
  ArrayRef<char> in = blob.getData();
  AsmResourceBlob copy = HeapAsmResourceBlob::allocate(
      in.size(), blob.getDataAlignment(), blob.isMutable());
  MutableArrayRef<char> out(const_cast<char *>(copy.getData().data()),
                            in.size());
  for (size_t width : widths)
    convertBytes(std::exchange(in, out), out, width, order);
  return copy;
}

static AsmDialectResourceHandle withEntry(AsmDialectResourceHandle handle,
                                          BlobEntry *entry) {
  return {entry, handle.getTypeID(), handle.getDialect()};
}

BlobTable *BlobTable::find(MLIRContext *context) {
  return context->getLoadedDialect<BuiltinDialect>()
      ->getRegisteredInterface<BlobTable>();
}

void BlobTable::addParsed(BlobEntry &entry) {
  std::lock_guard<std::recursive_mutex> lock(mutex);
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

ArrayRef<BlobView> BlobTable::getViews(Attribute attr) {
  // Most attributes are builtin, and not worth an entry.
  if (isa<BuiltinDialect>(attr.getDialect()) &&
      !isa<DenseResourceElementsAttr>(attr))
    return {};
  auto [it, isNew] = viewCache.try_emplace(attr);
  if (isNew)
    it->second = findOwnViews(attr);
  return it->second;
}

BlobEntry *BlobTable::getOriginal(AsmDialectResourceHandle handle) {
  auto *entry = static_cast<BlobEntry *>(handle.getResource());
  BlobEntry *original = originalOfShadow.lookup(entry);
  return original ? original : entry;
}

SetVector<AsmDialectResourceHandle>
BlobTable::mergeShadows(ArrayRef<AsmDialectResourceHandle> handles) {
  std::lock_guard<std::recursive_mutex> lock(mutex);
  SetVector<AsmDialectResourceHandle> originals;
  for (AsmDialectResourceHandle handle : handles) {
    BlobEntry *original = getOriginal(handle);
    if (originals.insert(withEntry(handle, original)))
      firstOfKey[original] = static_cast<BlobEntry *>(handle.getResource());
  }
  return originals;
}

Attribute BlobTable::bindForBytecode(Attribute attr) {
  std::lock_guard<std::recursive_mutex> lock(mutex);
  if (originalOfShadow.empty())
    return attr;
  return rebind(attr, UnknownLoc::get(getContext()), [&](const BlobView &view) {
    BlobEntry *original = getOriginal(view.handle);
    BlobEntry *first = firstOfKey.lookup(original);
    return first ? first : original;
  });
}

void BlobTable::warnOfUnconverted(BlobEntry &entry, Location location,
                                  const Twine &why, bool changesOutput) {
  if (llvm::all_equal(entry.getBlob()->getData()) ||
      (!changesOutput && hostOnlyRoundTrips()) || !warned.insert(&entry).second)
    return;
  // This bypasses the context's handlers. Under --verify-diagnostics they would
  // fail a test that is right, for a warning that other hosts do not give.
  if (auto file = location->findInstanceOf<FileLineColLoc>())
    llvm::errs() << file.getFilename().getValue() << ':' << file.getLine()
                 << ':' << file.getColumn() << ": ";
  llvm::WithColor::warning()
      << "resource '" << entry.getKey() << "' " << why
      << ", so its bytes are left as they are and may be read in the wrong "
         "order\n";
}

//===----------------------------------------------------------------------===//
// Input
//===----------------------------------------------------------------------===//

BlobEntry *BlobTable::convert(const BlobView &view, Location location) {
  BlobEntry *entry = getOriginal(view.handle);
  AsmResourceBlob *blob = entry->getBlob();
  Parsed *record = blob ? findParsed(*entry) : nullptr;
  if (!record)
    return entry;

  bool isSwapped = orders.input != endianness::native;
  bool changesOutput = orders.input != orders.output;
  std::optional<size_t> known = view.getComponentBytes();
  if (!known && (isSwapped || changesOutput))
    warnOfUnconverted(*entry, location, view.describeFault(), changesOutput);
  size_t width = known.value_or(1);

  if (!record->width) {
    record->width = width;
    if (!isSwapped || width == 1)
      return entry;
    if (blob->isMutable()) {
      convertBytes(blob->getData(), blob->getMutableData(), width,
                   orders.input);
      return entry;
    }
    // Moving out of a blob leaves it without a deleter.
    record->original.emplace(std::move(*blob));
    entry->setBlob(copyConverted(*record->original, width, orders.input));
    record->data = entry->getBlob()->getData();
  }
  if (width != record->width && changesOutput)
    record->hasTwoWidths = true;
  if (width == record->width || !isSwapped)
    return entry;

  Shadow &shadow = record->shadows[width];
  if (!shadow.entry) {
    shadow.entry = &shadow.manager.insert(
        entry->getKey(),
        copyConverted(*blob, {record->width, width}, orders.input));
    originalOfShadow[shadow.entry] = entry;
  }
  return shadow.entry;
}

std::optional<AsmDialectResourceHandle>
BlobTable::getRebinding(Dialect *dialect, StringRef key) {
  std::lock_guard<std::recursive_mutex> lock(mutex);
  for (AsmDialectResourceHandle handle : rebindings)
    if (handle.getDialect() == dialect &&
        BlobView{handle, {}}.getEntry()->getKey() == key)
      return handle;
  return std::nullopt;
}

/// Nothing but its own parser can build another dialect's attribute, so the
/// attribute is parsed again while its keys stand for the chosen entries.
Attribute
BlobTable::rebind(Attribute attr, Location location,
                  function_ref<BlobEntry *(const BlobView &)> choose) {
  ArrayRef<BlobView> views = getViews(attr);
  auto entries = llvm::map_to_vector(views, choose);
  if (llvm::equal(entries, llvm::map_range(views, [](const BlobView &view) {
                    return view.getEntry();
                  })))
    return attr;

  for (auto [view, entry] : llvm::zip(views, entries)) {
    std::optional<AsmDialectResourceHandle> earlier =
        getRebinding(view.handle.getDialect(), entry->getKey());
    if (earlier && earlier->getResource() != entry)
      warnOfUnconverted(*entry, location, "has two widths in one attribute",
                        /*changesOutput=*/false);
    rebindings.push_back(withEntry(view.handle, entry));
  }
  SetVector<AsmDialectResourceHandle> handles;
  std::string text = printWithHandles(attr, handles);
  // The parts' handles stay, where the parser would declare them anew.
  for (AsmDialectResourceHandle handle : handles)
    if (hasBlobManager(*handle.getDialect()))
      rebindings.push_back(handle);
  Attribute rebound = parseAttribute(text, getContext());
  rebindings.clear();
  return rebound ? rebound : attr;
}

void BlobTable::convertViews(Operation *root) {
  std::lock_guard<std::recursive_mutex> lock(mutex);
  if (parsed.empty() && originalOfShadow.empty())
    return;

  DenseMap<Attribute, Attribute> rebound;
  walkAttributes(root, [&](Operation *op, Attribute attr) {
    Attribute bound = rebind(attr, op->getLoc(), [&](const BlobView &view) {
      return convert(view, op->getLoc());
    });
    if (bound != attr)
      rebound[attr] = bound;
  });
  if (rebound.empty())
    return;

  AttrTypeReplacer replacer;
  replacer.addReplacement([&](Attribute attr) -> std::optional<Attribute> {
    if (Attribute replacement = rebound.lookup(attr))
      return replacement;
    return std::nullopt;
  });
  applyReplacer(root, replacer);
}

//===----------------------------------------------------------------------===//
// Output
//===----------------------------------------------------------------------===//

size_t BlobTable::Output::getWidthOfCreated(BlobEntry &entry) {
  if (!views) {
    views.emplace();
    walkAttributes(root, [&](Operation *op, Attribute attr) {
      for (const BlobView &view : table.getViews(attr))
        (*views)[view.getEntry()].emplace_back(view, op->getLoc());
    });
  }
  std::optional<size_t> width;
  for (auto &[view, location] : (*views)[&entry]) {
    std::optional<size_t> next = view.getComponentBytes();
    if (!next || next != width.value_or(*next)) {
      table.warnOfUnconverted(entry, location,
                              next ? "was created with two widths"
                                   : view.describeFault(),
                              /*changesOutput=*/true);
      return 1;
    }
    width = next;
  }
  if (!width)
    table.warnOfUnconverted(entry, root->getLoc(), "has no element type",
                            /*changesOutput=*/true);
  return width.value_or(1);
}

std::pair<ArrayRef<char>, size_t>
BlobTable::Output::getSource(BlobEntry &entry) {
  FileOrders orders = table.orders;
  ArrayRef<char> data = entry.getBlob()->getData();
  Parsed *record = table.findParsed(entry);
  if (record && !record->width)
    table.warnOfUnconverted(entry, root->getLoc(), "has no element type",
                            orders.input != orders.output);
  if (record && record->hasTwoWidths) {
    table.warnOfUnconverted(entry, root->getLoc(), "has two widths",
                            /*changesOutput=*/true);
    orders.output = orders.input;
  }
  if (orders.output == endianness::native)
    return {data, 1};
  if (record && record->original && orders.output == orders.input)
    return {record->original->getData(), 1};
  return {data, record ? record->width : getWidthOfCreated(entry)};
}

void BlobTable::Output::write(BlobEntry &entry, StringRef key,
                              uint32_t alignment, AsmResourceBuilder &builder) {
  auto [data, width] = getSource(entry);
  if (width <= 1)
    return builder.buildBlob(key, data, alignment);
  if (tryPrintSwappedBlob(builder, key, data, width, alignment))
    return;
  SmallVector<char, 0> &copy = table.outputCopies[&entry];
  copy.resize_for_overwrite(data.size());
  convertBytes(data, copy, width, table.orders.output);
  builder.buildBlob(key, ArrayRef<char>(copy), alignment);
}
