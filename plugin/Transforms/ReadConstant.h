//===- ReadConstant.h - The bytes of any constant ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_TRANSFORMS_READCONSTANT_H
#define ENDIAN_TRANSFORMS_READCONSTANT_H

#include "Dialect/PortableBytes.h"

namespace mlir::endian {

/// Whether `attr` belongs to the endian dialect.
bool isEndianAttr(Attribute attr);

/// Whether `attr` has integer, index, float or complex elements.
bool holdsNumbers(ElementsAttr attr);

/// Whether `attr` has elements of no bits. MLIR 19 crashes on a big-endian host
/// when it reads those from a builtin attribute, so no pass makes one.
bool holdsZeroWidthNumbers(ElementsAttr attr);

/// Whether `attr` names a resource that has no blob, as elided constants do.
bool lacksData(ElementsAttr attr);

/// The bytes of every element of `type`, with a byte for each i1. Refuses to
/// let `storedBytes`, such as those of a splat, grow past a fixed limit.
FailureOr<size_t> getExpandedSize(EmitErrorFn emitError, ShapedType type,
                                  uint64_t storedBytes);

/// Returns the canonical portable bytes of `attr`, whatever holds its elements.
FailureOr<Bytes> readConstant(EmitErrorFn emitError, ElementsAttr attr);

} // namespace mlir::endian

#endif // ENDIAN_TRANSFORMS_READCONSTANT_H
