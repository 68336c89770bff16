//===- TextOutline.cpp - Finds the fields of a text message ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats/Protobuf/Outline.h"
#include "Formats/Sniff.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::endian;

static bool startsWithAny(StringRef text, StringRef characters) {
  return !text.empty() && characters.contains(text.front());
}

/// The part of `text` that comes before its suffix `rest`.
static StringRef upTo(StringRef text, StringRef rest) {
  return text.drop_back(rest.size());
}

/// Strings are most of a large file, so this goes from quote to quote.
static StringRef skipString(StringRef text) {
  for (size_t end = 0;
       (end = text.find(text.front(), end + 1)) != StringRef::npos;) {
    size_t backslashes = 0;
    while (text[end - backslashes - 1] == '\\')
      ++backslashes;
    if (backslashes % 2 == 0)
      return text.drop_front(end + 1);
  }
  return text.take_back(0);
}

/// Returns `text` from the bracket that closes its first character. That is
/// empty if there is none, and nothing if the nesting is too deep.
static std::optional<StringRef> findClosingBracket(StringRef text) {
  // A list adds a bracket to a level of nesting.
  constexpr int maxDepth = 2 * maxNesting;
  int depth = 0;
  for (const char *at = text.begin(); at != text.end();) {
    StringRef rest(at, text.end() - at);
    switch (*at++) {
    case '"':
    case '\'':
      at = skipString(rest).begin();
      break;
    case '#':
      at = skipProtoSpace(rest).begin();
      break;
    case '{':
    case '<':
    case '[':
      if (++depth > maxDepth)
        return std::nullopt;
      break;
    case '}':
    case '>':
    case ']':
      if (--depth == 0)
        return rest;
    }
  }
  return text.take_back(0);
}

StringRef endian::skipTextScalar(StringRef text) {
  if (startsWithAny(text, "\"'")) {
    do
      text = skipString(skipProtoSpace(text));
    while (startsWithAny(skipProtoSpace(text), "\"'"));
    return text;
  }
  if (text.consume_front("-"))
    text = skipProtoSpace(text);
  return text.drop_while([](char c) {
    return llvm::isAlnum(c) || c == '_' || c == '.' || c == '+' || c == '-';
  });
}

/// Takes a value from `text` into `field`, and then a separator if one follows.
static bool consumeValue(StringRef &text, SourceField &field) {
  StringRef start = text;
  bool wantsMessage = field.descriptor && field.descriptor->message_type();
  field.isWellTyped = wantsMessage == startsWithAny(text, "{<");
  if (startsWithAny(text, "{<[")) {
    std::optional<StringRef> closing = findClosingBracket(text);
    if (!closing)
      return false;
    field.value = upTo(start, *closing).drop_front();
    field.isCutShort = closing->empty();
    text = closing->substr(1);
  } else {
    text = skipTextScalar(text);
    field.value = upTo(start, text);
  }
  if (text.size() == start.size())
    return false;
  if (StringRef next = skipProtoSpace(text); startsWithAny(next, ",;"))
    text = next.drop_front();
  return true;
}

static bool scanList(SourceField list, FieldFn visit) {
  for (StringRef rest = skipProtoSpace(list.value); !rest.empty();
       rest = skipProtoSpace(rest)) {
    SourceField item = list;
    StringRef start = rest;
    if (!consumeValue(rest, item))
      return false;
    item.whole = upTo(start, rest);
    if (!visit(item))
      return false;
  }
  return true;
}

StringRef endian::scanTextFields(StringRef body, const gpb::Descriptor *type,
                                 FieldFn visit) {
  while (!(body = skipProtoSpace(body)).empty()) {
    SourceField field;
    // Extensions and the content of an `Any` have their name in brackets.
    field.label = body.starts_with("[") ? body.take_front(body.find(']') + 1)
                                        : getTextName(body);
    if (field.label.empty())
      break;
    field.descriptor = type->FindFieldByName(field.label.str());
    StringRef rest = skipProtoSpace(body.drop_front(field.label.size()));
    if (rest.consume_front(":"))
      rest = skipProtoSpace(rest);
    else if (!startsWithAny(rest, "{<["))
      break;

    bool hasItems =
        rest.starts_with("[") && field.descriptor &&
        (field.descriptor->message_type() || field.descriptor->enum_type());
    if (!consumeValue(rest, field))
      break;
    field.whole = upTo(body, rest);
    if (!(hasItems ? scanList(field, visit) : visit(field)))
      break;
    body = rest;
  }
  return body;
}

void endian::scanTextTokens(StringRef text,
                            function_ref<void(StringRef)> visit) {
  while (!(text = text.substr(text.find_first_of("\"'#"))).empty()) {
    StringRef rest =
        text.front() == '#' ? text.substr(text.find('\n')) : skipString(text);
    visit(upTo(text, rest).rtrim('\r'));
    text = rest;
  }
}
