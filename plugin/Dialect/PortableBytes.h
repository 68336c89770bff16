//===- PortableBytes.h - The bytes of #endian.dense -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Portable bytes are a shaped value as a little-endian host keeps it in dense
// storage, laid out by `ElementLayout::getPortable`: every element in row-major
// order, or one element that stands for all. A splat of i1 is 0x00 or 0xFF.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_DIALECT_PORTABLEBYTES_H
#define ENDIAN_DIALECT_PORTABLEBYTES_H

#include "mlir-endian/Dialect/EndianAttrs.h"

namespace mlir::endian {

/// Checks that `type` is a static shape of integers, indices, floats or complex
/// numbers. The other functions here require that.
LogicalResult verifyPortableType(EmitErrorFn emitError, Type type);

/// Checks that `bytes` are all the elements of `type`, or a splat.
LogicalResult verifyPortableSize(EmitErrorFn emitError, ShapedType type,
                                 ArrayRef<char> bytes);

/// Appends "`type` needs so many bytes" to `diagnostic`.
void describePortableSize(InFlightDiagnostic &diagnostic, ShapedType type);

/// Gives equal values equal bytes: clears the bits that belong to no element,
/// and cuts a run of one element down to a splat.
void canonicalizePortableBytes(ShapedType type, Bytes &bytes);

/// Whether `bytes` are one element that stands for all.
bool isPortableSplat(ShapedType type, ArrayRef<char> bytes);

/// Packs one byte for each i1, as blobs have them, into one bit for each.
Bytes packBits(ArrayRef<char> bools);

/// Spells out `bits` as one byte for each of `count` elements.
Bytes unpackBits(ArrayRef<char> bits, size_t count);

/// Converts from this host's dense storage.
Bytes getPortableBytes(Type elementType, ArrayRef<char> storage);

/// Converts to this host's dense storage, for any element type but i1.
Bytes getHostStorage(Type elementType, Bytes &&bytes);

/// Returns the builtin attribute that has the value of `bytes`.
DenseElementsAttr getBuiltinAttr(ShapedType type, Bytes &&bytes);

} // namespace mlir::endian

#endif // ENDIAN_DIALECT_PORTABLEBYTES_H
