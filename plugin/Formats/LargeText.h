//===- LargeText.h - Parses a large text in pieces --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_FORMATS_LARGETEXT_H
#define ENDIAN_FORMATS_LARGETEXT_H

#include "Formats/Outline.h"

#include <google/protobuf/message.h>

namespace mlir::endian {

/// Parses `text` into the empty `message`, which has an arena, in less time and
/// memory than one call of libprotobuf takes. It gives no reason for a failure,
/// and declines small texts, so the caller then has to make that call.
bool tryParseLargeText(StringRef text, pb::Message &message);

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_LARGETEXT_H
