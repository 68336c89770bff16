//===- ProtoKind.h - Tells which message a file holds -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_FORMATS_TENSORFLOW_PROTOKIND_H
#define ENDIAN_FORMATS_TENSORFLOW_PROTOKIND_H

#include "Formats/Protobuf/Outline.h"

#include <google/protobuf/message.h>

namespace mlir::endian {

/// Returns an empty message of `kind`, or for `Auto` of the kind that fits
/// `body` best. A file that fits none is taken for a GraphDef.
const gpb::Message &getPrototype(FileKind kind, ProtoEncoding encoding,
                                 StringRef body);

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_TENSORFLOW_PROTOKIND_H
