//===- Outline.h - Where a message's fields lie in a file -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// libprotobuf gives a message's values but not its place in the file. These
// scanners find the places and read no values. They serve locations, and edits
// that leave the rest of a file alone. They accept any bytes, and stop where
// they can make no sense of them.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_FORMATS_PROTOBUF_OUTLINE_H
#define ENDIAN_FORMATS_PROTOBUF_OUTLINE_H

#include "Dialect/FormatSupport.h"

#include <google/protobuf/descriptor.h>

namespace mlir::endian {

// Not `pb`, which newer versions of protobuf declare.
namespace gpb = google::protobuf;

/// How deep messages may nest. It is libprotobuf's limit, and so TensorFlow's.
inline constexpr int maxNesting = 100;

/// Takes a varint from the front of `bytes`, if there is a whole one.
std::optional<uint64_t> consumeVarint(StringRef &bytes);

/// One occurrence of a field. Each `StringRef` points into the file.
struct SourceField {
  /// Null if the schema has no such field.
  const gpb::FieldDescriptor *descriptor = nullptr;
  /// The name in text, the tag in binary.
  StringRef label;
  /// From the label to the end, with any separator.
  StringRef whole;
  /// A message's fields without their brackets or length, or a scalar as it is
  /// written.
  StringRef value;
  /// Whether the value is written as the schema's type asks.
  bool isWellTyped = false;
  /// Whether the enclosing message ends before this field does.
  bool isCutShort = false;

  bool is(int number) const {
    return descriptor && isWellTyped && descriptor->number() == number;
  }

  /// The number and wire type of a binary field.
  uint32_t getTag() const {
    StringRef bytes = label;
    return *consumeVarint(bytes);
  }

  /// The type of `value` if it is a message, or null.
  const gpb::Descriptor *getMessageType() const {
    return descriptor && isWellTyped ? descriptor->message_type() : nullptr;
  }
};

/// Returns whether to go on.
using FieldFn = function_ref<bool(const SourceField &)>;

/// Each visits the fields of the `type` that `body` spells and returns what it
/// could not scan. A text list of messages or enums is visited item by item.
StringRef scanTextFields(StringRef body, const gpb::Descriptor *type,
                         FieldFn visit);
StringRef scanBinaryFields(StringRef body, const gpb::Descriptor *type,
                           FieldFn visit);

inline StringRef scanFields(ProtoEncoding encoding, StringRef body,
                            const gpb::Descriptor *type, FieldFn visit) {
  return encoding == ProtoEncoding::Text ? scanTextFields(body, type, visit)
                                         : scanBinaryFields(body, type, visit);
}

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_PROTOBUF_OUTLINE_H
