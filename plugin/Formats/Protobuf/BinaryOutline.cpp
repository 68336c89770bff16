//===- BinaryOutline.cpp - Finds the fields of a binary message -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats/Protobuf/Outline.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

using namespace mlir;
using namespace mlir::endian;
using Wire = gpb::internal::WireFormatLite;

std::optional<uint64_t> endian::consumeVarint(StringRef &bytes) {
  uint64_t value = 0;
  for (unsigned i = 0; i < 10 && i < bytes.size(); ++i) {
    value |= static_cast<uint64_t>(bytes[i] & 0x7F) << (7 * i);
    if (!(bytes[i] & 0x80)) {
      bytes = bytes.drop_front(i + 1);
      return value;
    }
  }
  return std::nullopt;
}

/// Takes the length, if there is one, from `bytes`, and gives the value's size.
static std::optional<uint64_t> consumeSize(uint32_t tag, StringRef &bytes) {
  if (Wire::GetTagWireType(tag) == Wire::WIRETYPE_LENGTH_DELIMITED)
    return consumeVarint(bytes);
  gpb::io::CodedInputStream stream(bytes.bytes_begin(), bytes.size());
  if (!Wire::SkipField(&stream, tag))
    return std::nullopt;
  return stream.CurrentPosition();
}

static bool hasWireType(const gpb::FieldDescriptor *field,
                        Wire::WireType type) {
  return type == Wire::WireTypeForFieldType(
                     static_cast<Wire::FieldType>(field->type())) ||
         (field->is_packable() && type == Wire::WIRETYPE_LENGTH_DELIMITED);
}

StringRef endian::scanBinaryFields(StringRef body, const gpb::Descriptor *type,
                                   FieldFn visit) {
  while (!body.empty()) {
    StringRef rest = body;
    // libprotobuf too drops the bits of a tag that do not fit.
    auto tag = static_cast<uint32_t>(consumeVarint(rest).value_or(0));
    if (Wire::GetTagFieldNumber(tag) == 0)
      break;
    SourceField field;
    field.label = body.drop_back(rest.size());
    std::optional<uint64_t> size = consumeSize(tag, rest);
    if (!size)
      break;
    field.descriptor = type->FindFieldByNumber(Wire::GetTagFieldNumber(tag));
    field.isWellTyped =
        field.descriptor &&
        hasWireType(field.descriptor, Wire::GetTagWireType(tag));
    field.isCutShort = *size > rest.size();
    field.value = rest.take_front(*size);
    rest = rest.drop_front(field.value.size());
    field.whole = body.drop_back(rest.size());
    if (!visit(field))
      break;
    body = rest;
  }
  return body;
}
