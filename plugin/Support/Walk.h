//===- Walk.h - Visits every attribute of some IR ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_SUPPORT_WALK_H
#define ENDIAN_SUPPORT_WALK_H

#include "mlir/IR/AttrTypeSubElements.h"

namespace mlir {
class Operation;

namespace endian {

/// Calls `callback` once for each distinct attribute under `root`, be it a
/// property or part of another attribute, a type or a location. The operation
/// passed along is the first that holds the attribute.
void walkAttributes(Operation *root,
                    function_ref<void(Operation *, Attribute)> callback);

/// Applies `replacer` to all that `walkAttributes` visits.
void applyReplacer(Operation *root, AttrTypeReplacer &replacer);

} // namespace endian
} // namespace mlir

#endif // ENDIAN_SUPPORT_WALK_H
