//===- StringLiteral.cpp - Swaps bytes in a text literal ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats/Protobuf/StringLiteral.h"

#include "Formats/Sniff.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::endian;

static bool isOctal(char c) { return c >= '0' && c <= '7'; }

/// Whether `next` would be read as one more digit of the escape `spelling`.
static bool continues(StringRef spelling, char next) {
  if (spelling.size() < 2 || spelling.size() > 3)
    return false;
  return isOctal(spelling[1]) ? isOctal(next)
                              : spelling[1] == 'x' && llvm::isHexDigit(next);
}

namespace {
struct SpelledByte {
  /// The quotes, space and comments before it.
  StringRef gap;
  StringRef spelling;
  char quote;
};

struct LiteralReader {
  /// The spelling is empty at the end.
  SpelledByte next() {
    StringRef start = rest;
    while (!rest.empty() && (!quote || rest.front() == quote)) {
      if (!quote)
        rest = skipProtoSpace(rest);
      quote = quote ? 0 : rest.front();
      rest = rest.drop_front();
    }
    StringRef gap = start.drop_back(rest.size());
    size_t size = rest.starts_with("\\") ? 2 : 1;
    while (size < rest.size() && continues(rest.take_front(size), rest[size]))
      ++size;
    // Two quotes that only end an escape are added again where they are needed.
    if (gap.size() == 2 && gap[0] == gap[1] && continues(last, rest.front()))
      gap = {};
    last = rest.take_front(size);
    rest = rest.substr(size);
    return {gap, last, quote};
  }

  StringRef rest, last = {};
  char quote = 0;
};
} // namespace

std::optional<std::string> endian::swapInLiteral(StringRef literal,
                                                 size_t size) {
  std::string swapped;
  swapped.reserve(literal.size());
  LiteralReader reader{literal};
  SmallVector<SpelledByte, 8> group;
  StringRef last;
  while (true) {
    SpelledByte byte = reader.next();
    if (byte.spelling.empty())
      return std::move(swapped += byte.gap);
    if (byte.spelling.equals_insensitive("\\u"))
      return std::nullopt;
    group.push_back(byte);
    if (group.size() < size)
      continue;
    for (auto [place, moved] : llvm::zip(group, llvm::reverse(group))) {
      char first = moved.spelling.front();
      swapped += place.gap;
      if (place.gap.empty() && continues(last, first))
        swapped.append(2, place.quote);
      last = moved.spelling;
      // Moved apart, the bytes of a UTF-8 character would not be UTF-8.
      if (first == place.quote || !llvm::isASCII(first))
        swapped += "\\x" + llvm::toHex(last);
      else
        swapped += last;
    }
    group.clear();
  }
}
