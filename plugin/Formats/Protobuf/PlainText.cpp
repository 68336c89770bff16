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
#include "Formats/Sniff.h"

#include "llvm/ADT/StringExtras.h"

#include <google/protobuf/text_format.h>

using namespace mlir;
using namespace mlir::endian;
using Field = gpb::FieldDescriptor;

static bool isQuote(char c) { return c == '"' || c == '\''; }

/// Takes up to `count` digits from `at`.
template <unsigned Radix>
static char takeDigits(const char *&at, int count) {
  unsigned value = 0;
  for (unsigned digit; count-- && (digit = llvm::hexDigitValue(*at)) < Radix;
       ++at)
    value = value * Radix + digit;
  return static_cast<char>(value);
}

/// Takes what follows a backslash.
static std::optional<char> takeEscape(const char *&at) {
  if (llvm::hexDigitValue(*at) < 8)
    return takeDigits<8>(at, 3);
  if (*at == 'x' && llvm::isHexDigit(at[1]))
    return takeDigits<16>(++at, 2);
  size_t index = StringRef("nrt\"'\\abfv?").find(*at++);
  if (index == StringRef::npos)
    return std::nullopt;
  return "\n\r\t\"'\\\a\b\f\v?"[index];
}

/// `literals` are one or more, as `skipTextScalar` delimits them.
static std::optional<std::string> unescape(StringRef literals) {
  std::string bytes;
  // What the bytes leave of this room is never touched, and so takes no memory.
  bytes.reserve(literals.size());
  while (!literals.empty()) {
    char quote = literals.front();
    // A last quote stops any escape from reading past the end.
    if (!isQuote(quote) || !isQuote(literals.back()))
      return std::nullopt;
    const char *at = literals.begin() + 1;
    while (at != literals.end() && *at != quote) {
      std::optional<char> byte = *at++;
      if (byte == '\n' || (byte == '\\' && !(byte = takeEscape(at))))
        return std::nullopt;
      bytes.push_back(*byte);
    }
    if (at == literals.end())
      return std::nullopt;
    literals = skipProtoSpace(literals.drop_front(at + 1 - literals.begin()));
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
  explicit Reader(StringRef text) : rest(skipProtoSpace(text)) {
    scalarParser.RecordErrorsTo(&error);
  }

  bool read(gpb::Message &message) {
    return readFields(message, /*depth=*/0) && rest.empty();
  }

private:
  bool readFields(gpb::Message &message, int depth);
  bool readField(const Target &target, int depth);
  bool readValue(const Target &target, int depth);
  bool setScalar(const Target &target, StringRef token);

  StringRef take(size_t size) {
    StringRef token = rest.take_front(size);
    rest = skipProtoSpace(rest.drop_front(size));
    return token;
  }
  bool consume(char c) {
    return !rest.empty() && rest.front() == c && !take(1).empty();
  }

  /// Starts with a token, or is empty.
  StringRef rest;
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
  for (StringRef name; !(name = take(getTextName(rest).size())).empty();) {
    const Field *field = findField(type, name);
    if (!field || !readField({&message, reflection, field}, depth))
      return false;
    (void)(consume(';') || consume(','));
  }
  return true;
}

bool Reader::readField(const Target &target, int depth) {
  auto [message, reflection, field] = target;
  if (!consume(':') && !field->message_type())
    return false;
  if (!field->is_repeated()) {
    const gpb::OneofDescriptor *choice = field->containing_oneof();
    bool isSet = choice ? reflection->HasOneof(*message, choice)
                        : reflection->HasField(*message, field);
    return !isSet && readValue(target, depth);
  }
  if (!consume('['))
    return readValue(target, depth);
  if (consume(']'))
    return true;
  do {
    if (!readValue(target, depth))
      return false;
  } while (consume(','));
  return consume(']');
}

bool Reader::readValue(const Target &target, int depth) {
  auto [message, reflection, field] = target;
  if (!field->message_type())
    return setScalar(target, take(rest.size() - skipTextScalar(rest).size()));
  char closing = consume('{') ? '}' : consume('<') ? '>' : '\0';
  if (!closing || depth == maxNesting)
    return false;
  gpb::Message *nested = field->is_repeated()
                             ? reflection->AddMessage(message, field)
                             : reflection->MutableMessage(message, field);
  return readFields(*nested, depth + 1) && consume(closing);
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
