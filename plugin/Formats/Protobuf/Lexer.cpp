//===- Lexer.cpp - The tokens of a text message ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats/Protobuf/Lexer.h"

using namespace mlir::endian;
using llvm::StringRef;

// Strings are most of a large file, so this goes from quote to quote.
StringRef TextLexer::takeString() {
  StringRef text = getRest();
  if (!isAtString())
    return text.take_front(0);
  for (size_t close = 0;
       (close = text.find(text.front(), close + 1)) != StringRef::npos;) {
    size_t backslashes = 0;
    while (text[close - backslashes - 1] == '\\')
      ++backslashes;
    if (backslashes % 2 == 0)
      return take(next + close + 1);
  }
  cutShort = true;
  return take(end);
}

StringRef TextLexer::takeScalar() {
  const char *start = next;
  if (isAtString()) {
    while (isAtString())
      takeString();
  } else {
    consume('-');
    takeWhile([](char c) {
      return isNamePart(c) || c == '.' || c == '+' || c == '-';
    });
  }
  return getSince(start);
}

StringRef TextLexer::takeToken() {
  if (isAtString())
    return takeString();
  return atEnd() || isNamePart(*next) ? takeName() : take(next + 1);
}

std::optional<StringRef> TextLexer::takeBracketed(int maxDepth) {
  const char *start = next + 1;
  int depth = 0;
  while (!atEnd()) {
    switch (*next) {
    case '"':
    case '\'':
      takeString();
      continue;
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
        return between(start, take(next + 1).begin());
    }
    take(next + 1);
  }
  cutShort = true;
  take(end);
  return between(start, end);
}

void mlir::endian::forEachGap(StringRef text,
                              llvm::function_ref<void(StringRef)> visit) {
  TextLexer lexer(text);
  do
    visit(lexer.getGap());
  while (!lexer.takeToken().empty());
}
