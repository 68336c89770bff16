//===- TextOutline.cpp - Finds the fields of a text message ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats/Protobuf/Lexer.h"
#include "Formats/Protobuf/Outline.h"

using namespace mlir;
using namespace mlir::endian;

/// A list adds a bracket to a level of nesting.
static constexpr int maxBrackets = 2 * maxNesting;

/// Takes the value and any separator of the `field` that begins at `start`.
static bool takeValue(TextLexer &lexer, const char *start, SourceField &field) {
  bool wantsMessage = field.descriptor && field.descriptor->message_type();
  field.isWellTyped = wantsMessage == lexer.isAtMessage();
  if (lexer.isAtBracket()) {
    std::optional<StringRef> inside = lexer.takeBracketed(maxBrackets);
    if (!inside)
      return false;
    field.value = *inside;
  } else if ((field.value = lexer.takeScalar()).empty()) {
    return false;
  }
  field.isCutShort = lexer.isCutShort();
  lexer.skipSeparator();
  field.whole = lexer.getSince(start);
  return true;
}

static bool scanList(const SourceField &list, FieldFn visit) {
  for (TextLexer lexer(list.value); !lexer.atEnd();) {
    SourceField item = list;
    if (!takeValue(lexer, lexer.getRest().data(), item) || !visit(item))
      return false;
  }
  return true;
}

static bool scanField(TextLexer &lexer, const gpb::Descriptor *type,
                      FieldFn visit) {
  const char *start = lexer.getRest().data();
  // Extensions and the content of an `Any` have their name in brackets.
  if (lexer.isAt('[') ? !lexer.takeBracketed(1) : lexer.takeName().empty())
    return false;
  SourceField field;
  field.label = lexer.getSince(start);
  field.descriptor = type->FindFieldByName(field.label.str());
  if (!lexer.consume(':') && !lexer.isAtBracket())
    return false;
  bool hasItems =
      lexer.isAt('[') && field.descriptor &&
      (field.descriptor->message_type() || field.descriptor->enum_type());
  return takeValue(lexer, start, field) &&
         (hasItems ? scanList(field, visit) : visit(field));
}

StringRef endian::scanTextFields(StringRef body, const gpb::Descriptor *type,
                                 FieldFn visit) {
  TextLexer lexer(body);
  do
    body = lexer.getRest();
  while (!body.empty() && scanField(lexer, type, visit));
  return body;
}
