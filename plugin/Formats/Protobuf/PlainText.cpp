//===- PlainText.cpp - Reads the usual text messages fast -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// libprotobuf's tokenizer copies each token, and holds three copies of a long
// literal. So this follows the brackets and undoes the escapes itself, and
// hands libprotobuf the values that are not strings, names or plain integers.
//
//===----------------------------------------------------------------------===//

#include "Formats/Protobuf/PlainText.h"

#include "Formats/Protobuf/FirstError.h"
#include "Formats/Protobuf/Lexer.h"

#include <google/protobuf/text_format.h>

using namespace mlir;
using namespace mlir::endian;
using Field = gpb::FieldDescriptor;

/// The bytes of the adjacent string `literals`.
static std::optional<std::string> unescape(StringRef literals) {
  std::string bytes;
  // What the bytes leave of this room is never touched, and so takes no memory.
  bytes.reserve(literals.size());
  for (TextLexer lexer(literals); !lexer.atEnd();) {
    StringRef part = lexer.takeString();
    if (part.empty() || lexer.isCutShort())
      return std::nullopt;
    for (const char *at = part.begin() + 1; at != part.end() - 1;) {
      std::optional<char> byte = takeLiteralByte(at);
      if (!byte)
        return std::nullopt;
      bytes.push_back(*byte);
    }
  }
  return bytes;
}

/// libprotobuf reads a number with a leading zero as octal.
template <typename T>
static bool isDecimal(StringRef token, T &value) {
  StringRef digits = token.drop_front(token.starts_with("-"));
  return (digits.size() == 1 || !digits.starts_with("0")) &&
         !token.getAsInteger(10, value);
}

namespace {
/// Where the values of one field of one message go.
struct Target {
  gpb::Message *message;
  const gpb::Reflection *reflection;
  const Field *field;
};

class Reader {
public:
  explicit Reader(StringRef text) : lexer(text) {
    scalarParser.RecordErrorsTo(&error);
  }

  bool read(gpb::Message &message) {
    return readFields(message, /*depth=*/0) && lexer.atEnd();
  }

private:
  bool readFields(gpb::Message &message, int depth);
  bool readField(const Target &target, int depth);
  bool readValue(const Target &target, int depth);
  bool setScalar(const Target &target, StringRef token);

  TextLexer lexer;
  /// libprotobuf reports some faults of a single value only here.
  FirstError error;
  gpb::TextFormat::Parser scalarParser;
};
} // namespace

static const Field *findField(const gpb::Descriptor *type, StringRef name) {
  for (int i = 0, e = type->field_count(); i != e; ++i)
    if (name == StringRef(type->field(i)->name()))
      return type->field(i);
  return nullptr;
}

/// Stops at the first token that is no name.
bool Reader::readFields(gpb::Message &message, int depth) {
  const gpb::Descriptor *type = message.GetDescriptor();
  const gpb::Reflection *reflection = message.GetReflection();
  for (StringRef name; !(name = lexer.takeName()).empty();) {
    const Field *field = findField(type, name);
    if (!field || !readField({&message, reflection, field}, depth))
      return false;
    lexer.skipSeparator();
  }
  return true;
}

bool Reader::readField(const Target &target, int depth) {
  auto [message, reflection, field] = target;
  if (!lexer.consume(':') && !field->message_type())
    return false;
  if (!field->is_repeated()) {
    const gpb::OneofDescriptor *choice = field->containing_oneof();
    bool isSet = choice ? reflection->HasOneof(*message, choice)
                        : reflection->HasField(*message, field);
    return !isSet && readValue(target, depth);
  }
  if (!lexer.consume('['))
    return readValue(target, depth);
  if (lexer.consume(']'))
    return true;
  do {
    if (!readValue(target, depth))
      return false;
  } while (lexer.consume(','));
  return lexer.consume(']');
}

bool Reader::readValue(const Target &target, int depth) {
  auto [message, reflection, field] = target;
  if (!field->message_type())
    return setScalar(target, lexer.takeScalar());
  char closing = lexer.consume('{') ? '}' : lexer.consume('<') ? '>' : '\0';
  if (!closing || depth == maxNesting)
    return false;
  gpb::Message *nested = field->is_repeated()
                             ? reflection->AddMessage(message, field)
                             : reflection->MutableMessage(message, field);
  return readFields(*nested, depth + 1) && lexer.consume(closing);
}

bool Reader::setScalar(const Target &target, StringRef token) {
  auto [message, reflection, field] = target;
#define SET(KIND, VALUE)                                                       \
  (field->is_repeated() ? reflection->Add##KIND(message, field, VALUE)         \
                        : reflection->Set##KIND(message, field, VALUE),        \
   true)
  switch (field->cpp_type()) {
  case Field::CPPTYPE_STRING: {
    std::optional<std::string> bytes = unescape(token);
    return !token.empty() && bytes && SET(String, std::move(*bytes));
  }
  case Field::CPPTYPE_ENUM:
    if (const auto *value = field->enum_type()->FindValueByName(token.str()))
      return SET(Enum, value);
    break;
  case Field::CPPTYPE_INT32:
    if (int32_t value; isDecimal(token, value))
      return SET(Int32, value);
    break;
  case Field::CPPTYPE_INT64:
    if (int64_t value; isDecimal(token, value))
      return SET(Int64, value);
    break;
  default:
    break;
  }
#undef SET
  return scalarParser.ParseFieldValueFromString(token.str(), field, message) &&
         error.message.empty();
}

bool endian::tryParsePlainText(StringRef text, gpb::Message &message) {
  // libprotobuf allows no zero byte, not even in a comment.
  return !text.contains('\0') && Reader(text).read(message);
}
