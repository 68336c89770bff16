//===- Reparser.h - Gives any attribute other blobs -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The last resort, for when two attributes that no replacer can change view
// one blob at two widths. Nothing but its own parser can build such an
// attribute, so it is parsed again while its keys stand for other entries.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_CARRIERS_RESOURCES_REPARSER_H
#define ENDIAN_CARRIERS_RESOURCES_REPARSER_H

#include "Carriers/Resources/BlobViews.h"

namespace mlir::endian {

class Reparser {
public:
  /// For each handle that is to change, the one that takes its place.
  using Changes = DenseMap<AsmDialectResourceHandle, AsmDialectResourceHandle>;

  /// Whether parsing the text of `element` gives that very attribute. A
  /// `distinct` one, for instance, would lose its identity.
  bool canRebuild(AttrOrType element);

  /// Drops what `canRebuild` has learnt, whose attributes may be freed.
  void forget() { survives.clear(); }

  /// Null if the text does not parse.
  Attribute rebuild(Attribute attr, const Changes &changes);

  /// While an attribute is being rebuilt, the handle that `key` stands for.
  std::optional<AsmDialectResourceHandle> lookup(Dialect *dialect,
                                                 StringRef key) const;

private:
  DenseMap<std::pair<Dialect *, StringRef>, AsmDialectResourceHandle> handles;
  DenseMap<Attribute, bool> survives;
};

} // namespace mlir::endian

#endif // ENDIAN_CARRIERS_RESOURCES_REPARSER_H
