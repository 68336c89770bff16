//===- PlainText.h - Reads the usual text messages fast ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_FORMATS_PROTOBUF_PLAINTEXT_H
#define ENDIAN_FORMATS_PROTOBUF_PLAINTEXT_H

#include "Formats/Protobuf/Outline.h"

#include <google/protobuf/message.h>

namespace mlir::endian {

/// Parses `text` into the empty `message` with the result of libprotobuf's
/// parser, in a fraction of its time and memory. Declines, with no reason, any
/// text that has an error or a rare spelling; that parser then has the last
/// word.
bool tryParsePlainText(StringRef text, gpb::Message &message);

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_PROTOBUF_PLAINTEXT_H
