//===- BlobViews.cpp - Finds how attributes view blobs --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Carriers/Resources/BlobViews.h"

#include "Support/ElementLayout.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/BuiltinDialect.h"

using namespace mlir;
using namespace mlir::endian;

static std::optional<ElementLayout> getLayout(ShapedType type) {
  return type ? ElementLayout::get(type.getElementType()) : std::nullopt;
}

std::optional<size_t> BlobView::getComponentBytes() const {
  std::optional<ElementLayout> layout = getLayout(type);
  if (!layout)
    return std::nullopt;
  if (!layout->hasByteOrder())
    return 1;
  // Passes accept a single element as a splat, as for dense elements.
  uint64_t size = getEntry()->getBlob()->getData().size();
  uint64_t elementSize = layout->getStorageBytes(1).value_or(UINT64_MAX);
  bool fits = type.hasStaticShape()
                  ? size == layout->getStorageBytes(type.getNumElements())
                  : size % elementSize == 0;
  if (!fits && size != elementSize)
    return std::nullopt;
  return layout->getComponentBytes();
}

std::string BlobView::describeFault() const {
  std::string text;
  llvm::raw_string_ostream os(text);
  if (getLayout(type))
    os << "has " << getEntry()->getBlob()->getData().size()
       << " bytes, which do not fit " << type;
  else if (type)
    os << "has elements of the unknown type " << type.getElementType();
  else
    os << "has no element type";
  return text;
}

bool endian::hasBlobManager(Dialect &dialect) {
  return dialect.getRegisteredInterface<ResourceBlobManagerDialectInterface>();
}

std::string
endian::printWithHandles(Attribute attr,
                         SetVector<AsmDialectResourceHandle> &handles) {
  std::string text;
  llvm::raw_string_ostream os(text);
  AsmState state(attr.getContext(),
                 OpPrintingFlags().elideLargeElementsAttrs(INT64_MAX));
  attr.print(os, state);
  for (auto &[dialect, used] : state.getDialectResources())
    handles.insert(used.begin(), used.end());
  return text;
}

/// Finds the builtin resource attributes inside an attribute that hides its
/// parts from walkers, such as `#dlti.dl_entry`, in that attribute's text.
static void findPrintedViews(StringRef text, AsmDialectResourceHandle handle,
                             SmallVectorImpl<BlobView> &views) {
  auto *builtin = dyn_cast<DenseResourceElementsHandle>(&handle);
  if (!builtin)
    return;
  std::string prefix = ("dense_resource<" + builtin->getKey() + "> : ").str();
  while (!(text = text.split(prefix).second).empty()) {
    size_t length;
    Type type = parseType(text, handle.getDialect()->getContext(), &length,
                          /*isKnownNullTerminated=*/true);
    views.push_back({handle, dyn_cast_or_null<ShapedType>(type)});
  }
}

SmallVector<BlobView, 1> endian::findOwnViews(Attribute attr) {
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(attr))
    return {{resource.getRawHandle(), resource.getType()}};
  if (isa<BuiltinDialect>(attr.getDialect()))
    return {};

  // Only the printer tells which handles another dialect's attribute has. That
  // is spared for those whose parts are walked anyway, since the text of debug
  // information, for one, can be exponentially long.
  SmallVector<Attribute> parts;
  attr.walkImmediateSubElements([&](Attribute part) { parts.push_back(part); },
                                [](Type) {});
  if (!parts.empty() && !hasBlobManager(attr.getDialect()))
    return {};
  SetVector<AsmDialectResourceHandle> handles, handlesOfParts;
  std::string text = printWithHandles(attr, handles);
  if (!handles.empty())
    for (Attribute part : parts)
      printWithHandles(part, handlesOfParts);

  SmallVector<BlobView, 1> views;
  for (AsmDialectResourceHandle handle : handles) {
    if (handlesOfParts.contains(handle) ||
        !hasBlobManager(*handle.getDialect()))
      continue;
    size_t numViews = views.size();
    findPrintedViews(text, handle, views);
    if (views.size() != numViews)
      continue;
    auto typed = dyn_cast<TypedAttr>(attr);
    views.push_back(
        {handle, typed ? dyn_cast<ShapedType>(typed.getType()) : nullptr});
  }
  return views;
}
