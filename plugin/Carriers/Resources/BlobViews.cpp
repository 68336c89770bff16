//===- BlobViews.cpp - How attributes view blobs --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Carriers/Resources/BlobViews.h"

#include "Support/Walk.h"

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Operation.h"

using namespace mlir;
using namespace mlir::endian;

bool endian::hasBlobManager(Dialect &dialect) {
  return dialect.getRegisteredInterface<ResourceBlobManagerDialectInterface>();
}

static bool isBlob(AsmDialectResourceHandle handle) {
  return hasBlobManager(*handle.getDialect());
}

/// Whether the dialect of `attr` declares all of its `uses`, and can replace
/// them.
static bool addDeclaredUses(Attribute attr,
                            SmallVectorImpl<ResourceUse> &uses) {
  const CarrierInterface &carriers = getCarriers(attr.getDialect());
  uses.append(carriers.getResourceUses(attr));
  auto handles =
      llvm::map_to_vector(uses, [](ResourceUse use) { return use.handle; });
  llvm::erase_if(uses, [](ResourceUse use) { return !isBlob(use.handle); });
  return !uses.empty() && uses.size() == handles.size() &&
         carriers.replaceResources(attr, handles);
}

/// The export to LLVM IR takes a blob that does not fit its attribute's type,
/// if it has one of the operation's numbers for each element. It is read as
/// those.
static ByteLayout getExportedLayout(Operation *op, const ResourceUse &use) {
  StringRef name = op->getName().getStringRef();
  auto shaped = dyn_cast_or_null<ShapedType>(use.layout.getType());
  const AsmResourceBlob *blob = getEntry(use.handle)->getBlob();
  if ((name != "llvm.mlir.global" && name != "llvm.mlir.constant") || !blob ||
      !shaped || !shaped.hasStaticShape())
    return use.layout;
  size_t size = blob->getData().size();
  if (fitLayout(use.layout, size).fault.empty())
    return use.layout;

  Type exported;
  if (auto global = op->getAttrOfType<TypeAttr>("global_type"))
    exported = global.getValue();
  else if (op->getNumResults())
    exported = op->getResultTypes().front();
  else
    return use.layout;
  size_t bytesEach = 0;
  exported.walk([&](Type part) {
    if (part.isIntOrFloat())
      bytesEach = part.getIntOrFloatBitWidth() / 8;
  });
  if (bytesEach && bytesEach * shaped.getNumElements() == size)
    return ByteLayout::ofNumbers(bytesEach);
  return use.layout;
}

static BlobViewer describe(const Occurrence &found) {
  BlobViewer viewer{found.element, found.op->getLoc(), {}, found.hiddenIn};
  auto attr = dyn_cast<Attribute>(found.element);
  bool isReplaceable = attr && addDeclaredUses(attr, viewer.uses);

  DenseSet<AsmDialectResourceHandle> declared;
  for (ResourceUse use : viewer.uses)
    declared.insert(use.handle);
  auto typed = dyn_cast_or_null<TypedAttr>(attr);
  ByteLayout byType;
  if (declared.empty() && typed && isa<ShapedType>(typed.getType()))
    byType = ByteLayout::ofElements(typed.getType());
  for (AsmDialectResourceHandle handle : found.handles) {
    if (isBlob(handle) && !declared.contains(handle)) {
      viewer.uses.push_back({handle, byType});
      isReplaceable = false;
    }
  }
  for (ResourceUse &use : viewer.uses)
    use.layout = getExportedLayout(found.op, use);
  if (!isReplaceable && !viewer.pinnedBy)
    viewer.pinnedBy = found.element;
  return viewer;
}

std::vector<BlobViewer> endian::findViewers(Operation *root) {
  std::vector<BlobViewer> viewers;
  walkElements(root, [&](const Occurrence &found) {
    if (!found.handles.empty())
      viewers.push_back(describe(found));
  });
  return viewers;
}
