//===- StringLiteral.cpp - Swaps bytes in a text literal ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats/Protobuf/StringLiteral.h"

#include "Formats/Protobuf/Lexer.h"

#include "llvm/ADT/SmallString.h"

using namespace mlir;
using namespace mlir::endian;

/// Whether `next` would be read as one more digit of the escape `spelling`.
static bool continues(StringRef spelling, char next) {
  if (spelling.size() < 2 || spelling.size() > 3)
    return false;
  SmallString<8> joined(spelling);
  joined.push_back(next);
  const char *at = joined.c_str();
  takeLiteralByte(at);
  return at == joined.end();
}

namespace {
struct SpelledByte {
  /// The quotes, space and comments before it.
  StringRef gap;
  StringRef spelling;
  char quote;
};

struct LiteralSwapper {
  void add(SpelledByte byte);

  size_t size;
  std::string swapped = {};
  SmallVector<SpelledByte, 8> group = {};
  StringRef lastRead = {}, lastWritten = {};
};
} // namespace

void LiteralSwapper::add(SpelledByte byte) {
  // Two quotes that only end an escape are added again where they are needed.
  if (byte.gap.size() == 2 && byte.gap[0] == byte.gap[1] &&
      continues(lastRead, byte.spelling.front()))
    byte.gap = {};
  lastRead = byte.spelling;
  group.push_back(byte);
  if (group.size() < size)
    return;
  for (auto [place, moved] : llvm::zip(group, llvm::reverse(group))) {
    char first = moved.spelling.front();
    swapped += place.gap;
    if (place.gap.empty() && continues(lastWritten, first))
      swapped.append(2, place.quote);
    lastWritten = moved.spelling;
    // Moved apart, the bytes of a UTF-8 character would not be UTF-8.
    if (first == place.quote || !llvm::isASCII(first))
      swapped += "\\x" + llvm::toHex(lastWritten);
    else
      swapped += lastWritten;
  }
  group.clear();
}

std::optional<std::string> endian::swapInLiteral(StringRef literal,
                                                 size_t size) {
  LiteralSwapper swapper{size};
  swapper.swapped.reserve(literal.size());
  const char *done = literal.begin();
  for (TextLexer lexer(literal); lexer.isAtString();) {
    StringRef part = lexer.takeString();
    for (const char *at = part.begin() + 1; at != part.end() - 1; done = at) {
      const char *start = at;
      if (!takeLiteralByte(at))
        return std::nullopt;
      swapper.add({StringRef(done, start - done), StringRef(start, at - start),
                   part.front()});
    }
  }
  return std::move(swapper.swapped.append(done, literal.end()));
}
