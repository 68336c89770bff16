//===- ReplaceConstants.h - Swaps constants for others ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_TRANSFORMS_REPLACECONSTANTS_H
#define ENDIAN_TRANSFORMS_REPLACECONSTANTS_H

#include "Dialect/PortableBytes.h"

#include "mlir/IR/Operation.h"

namespace mlir::endian {

/// Where to look for constants inside other attributes.
enum class Nesting {
  /// In any attribute. Right when the replacement is a builtin dense one.
  Anywhere,
  /// In arrays and dictionaries only. Other attributes may have a parameter
  /// that must stay a builtin dense attribute, and do not check it.
  Containers,
};

/// Returns what is to stand for a constant, which may be the constant itself,
/// or null after an error. The location is that of its first user.
using ConvertConstantFn = function_ref<Attribute(ElementsAttr, Location)>;

/// Converts each distinct constant in the attributes and properties of `root`
/// and the operations in it. An attribute stays as it was if its operation
/// would not verify with the replacement.
LogicalResult replaceConstants(Operation *root, Nesting nesting,
                               ConvertConstantFn convert);

/// As `ConvertConstantFn`, but gives nothing for an attribute of another kind.
using ConvertAttributeFn =
    function_ref<std::optional<Attribute>(Attribute, Location)>;

/// As `replaceConstants`, for attributes of any kind.
LogicalResult replaceAttributes(Operation *root, Nesting nesting,
                                ConvertAttributeFn convert);

/// Returns `attr`, which holds numbers, as a builtin dense attribute, or null
/// after an error at `loc`. Elements of no bits stay, with a warning.
Attribute convertToBuiltin(ElementsAttr attr, Location loc);

} // namespace mlir::endian

#endif // ENDIAN_TRANSFORMS_REPLACECONSTANTS_H
