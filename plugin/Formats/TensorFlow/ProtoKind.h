//===- ProtoKind.h - Tells which message a file holds -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_FORMATS_TENSORFLOW_PROTOKIND_H
#define ENDIAN_FORMATS_TENSORFLOW_PROTOKIND_H

#include "Formats/TensorFlow/ProtoParser.h"

namespace mlir::endian {

/// Returns an empty message of `kind`, or for `Auto` of the kind that fits
/// `body` best. A file that fits none is taken for a GraphDef.
const gpb::Message &getPrototype(FileKind kind, ProtoEncoding encoding,
                                 StringRef body);

/// Refuses a `body` that has fields, but none of the parts of a `type`. A
/// parser would skip them all, and give an empty message.
LogicalResult checkOutline(const gpb::Descriptor &type, ProtoEncoding encoding,
                           StringRef body, DiagnoseFn diagnose);

/// Refuses a binary `message` whose kind was guessed, if it has that kind's
/// numbers and wire types but makes no sense as one.
LogicalResult checkGuess(const gpb::Message &message, DiagnoseFn diagnose);

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_TENSORFLOW_PROTOKIND_H
