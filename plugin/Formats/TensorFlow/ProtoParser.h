//===- ProtoParser.h - libprotobuf's parsers, located -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_FORMATS_TENSORFLOW_PROTOPARSER_H
#define ENDIAN_FORMATS_TENSORFLOW_PROTOPARSER_H

#include "Formats/Protobuf/Outline.h"

#include <google/protobuf/message.h>

namespace mlir::endian {

/// Starts a diagnostic about the byte at `position`, or if null the whole file.
using DiagnoseFn =
    function_ref<InFlightDiagnostic(const char *position, DiagnosticSeverity)>;

/// Parses `body` into the empty `message`. An unknown field gets a warning,
/// unless it could change a tensor's values. That is an error, as is a field of
/// the wrong type.
LogicalResult parseProto(StringRef body, ProtoEncoding encoding,
                         gpb::Message &message, DiagnoseFn diagnose);

/// Starts the error that a file is some other message than a `type`.
InFlightDiagnostic reportMisfit(const gpb::Descriptor &type,
                                const char *position, DiagnoseFn diagnose);

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_TENSORFLOW_PROTOPARSER_H
