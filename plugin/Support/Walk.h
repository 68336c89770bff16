//===- Walk.h - Visits every attribute and type of some IR ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_SUPPORT_WALK_H
#define ENDIAN_SUPPORT_WALK_H

#include "Support/Parts.h"

#include "mlir/IR/AttrTypeSubElements.h"

namespace mlir::endian {

/// An attribute or a type, and where it was met.
struct Occurrence {
  AttrOrType element;
  /// The first operation that has it.
  Operation *op;
  /// The outermost attribute or type that hides it from replacers, if any.
  AttrOrType hiddenIn;
  /// The resources that it refers to itself.
  ArrayRef<AsmDialectResourceHandle> handles;
};

/// Calls `callback` for each attribute and type under `root`, be it a property
/// or any part of another attribute, a type or a location. Each is visited once
/// in the open and once hidden, at most.
void walkElements(Operation *root,
                  function_ref<void(const Occurrence &)> callback);

/// Applies `replacer` to all that `walkElements` visits in the open.
void applyReplacer(Operation *root, AttrTypeReplacer &replacer);

} // namespace mlir::endian

#endif // ENDIAN_SUPPORT_WALK_H
