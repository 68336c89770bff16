//===- Reparser.cpp - Gives any attribute other blobs ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Carriers/Resources/Reparser.h"

#include "mlir/AsmParser/AsmParser.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::endian;

bool Reparser::canRebuild(AttrOrType element) {
  auto attr = dyn_cast<Attribute>(element);
  if (!attr)
    return false;
  if (!survives.contains(attr))
    survives[attr] = rebuild(attr, Changes()) == attr;
  return survives[attr];
}

Attribute Reparser::rebuild(Attribute attr, const Changes &changes) {
  std::string text;
  llvm::raw_string_ostream os(text);
  AsmState state(attr.getContext(),
                 OpPrintingFlags().elideLargeElementsAttrs(INT64_MAX));
  attr.print(os, state);
  // The other handles stay too, where the parser would declare them anew.
  for (auto &[dialect, used] : state.getDialectResources()) {
    if (!hasBlobManager(*dialect))
      continue;
    for (AsmDialectResourceHandle handle : used) {
      auto change = changes.find(handle);
      handles.try_emplace({dialect, getEntry(handle)->getKey()},
                          change == changes.end() ? handle : change->second);
    }
  }
  Attribute rebuilt = parseAttribute(text, attr.getContext());
  handles.clear();
  return rebuilt;
}

std::optional<AsmDialectResourceHandle> Reparser::lookup(Dialect *dialect,
                                                         StringRef key) const {
  auto it = handles.find({dialect, key});
  return it == handles.end() ? std::nullopt : std::optional(it->second);
}
