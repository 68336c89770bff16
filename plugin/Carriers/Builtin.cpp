//===- Builtin.cpp - The carriers of the builtin dialect ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Carriers/Builtin.h"

#include "Support/ElementLayout.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/DialectResourceBlobManager.h"

using namespace mlir;
using namespace mlir::endian;

/// Codes of the bytecode format, which never change.
enum : uint64_t { DenseArrayCode = 17, DenseElementsCode = 18 };

ByteLayout
BuiltinCarriers::getBytecodeLayout(const BytecodeFields &fields) const {
  if (fields.types.size() != 1)
    return {};
  Type type = fields.types.front();
  if (fields.isAttribute(DenseElementsCode))
    return ByteLayout::ofElements(type);
  std::optional<ElementLayout> element = ElementLayout::get(type);
  if (fields.isAttribute(DenseArrayCode) && element)
    return ByteLayout::ofNumbers(element->getComponentBytes());
  return {};
}

SmallVector<ResourceUse>
BuiltinCarriers::getResourceUses(Attribute attr) const {
  auto resource = dyn_cast<DenseResourceElementsAttr>(attr);
  if (!resource)
    return {};
  return {
      {resource.getRawHandle(), ByteLayout::ofElements(resource.getType())}};
}

Attribute BuiltinCarriers::replaceResources(
    Attribute attr, ArrayRef<AsmDialectResourceHandle> handles) const {
  return DenseResourceElementsAttr::get(
      cast<DenseResourceElementsAttr>(attr).getType(),
      cast<DenseResourceElementsHandle>(handles.front()));
}
