//===- Lexer.h - The tokens of a text message -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Everything of ours that looks at a .pbtxt does so through this file. It needs
// no libprotobuf, copies nothing, and accepts any bytes.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_FORMATS_PROTOBUF_LEXER_H
#define ENDIAN_FORMATS_PROTOBUF_LEXER_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <optional>

namespace mlir::endian {

/// Each `take` gives a part of the text, which is empty if no such token is
/// next, and goes on to the token after it.
class TextLexer {
public:
  explicit TextLexer(llvm::StringRef text)
      : next(text.begin()), end(text.end()) {
    take(next);
  }

  bool atEnd() const { return next == end; }
  bool isAt(char c) const { return !atEnd() && *next == c; }
  bool isAtString() const { return isAt('"') || isAt('\''); }
  bool isAtMessage() const { return isAt('{') || isAt('<'); }
  bool isAtBracket() const { return isAtMessage() || isAt('['); }

  /// The text from the next token on.
  llvm::StringRef getRest() const { return between(next, end); }
  /// The white space and comments before the next token.
  llvm::StringRef getGap() const { return between(lastEnd, next); }
  /// The text from `start` to the end of the last token taken.
  llvm::StringRef getSince(const char *start) const {
    return between(start, std::max(start, lastEnd));
  }

  bool consume(char c) { return isAt(c) && !take(next + 1).empty(); }
  void skipSeparator() { (void)(consume(';') || consume(',')); }

  /// Letters, digits and underscores.
  llvm::StringRef takeName() { return takeWhile(isNamePart); }

  /// One string literal with its quotes. One that is not closed takes the rest
  /// of the text.
  llvm::StringRef takeString();

  /// A number, a word, or adjacent string literals.
  llvm::StringRef takeScalar();

  /// A string literal, a name, or else one character.
  llvm::StringRef takeToken();

  /// Takes the bracket that is next, and all up to the one that closes it, and
  /// gives what lies between. Gives nothing if they nest over `maxDepth` deep.
  std::optional<llvm::StringRef> takeBracketed(int maxDepth);

  /// Whether the text has ended inside a string or a bracket that was taken.
  bool isCutShort() const { return cutShort; }

private:
  static bool isNamePart(char c) { return llvm::isAlnum(c) || c == '_'; }

  static llvm::StringRef between(const char *start, const char *stop) {
    return {start, static_cast<size_t>(stop - start)};
  }

  template <typename Predicate>
  llvm::StringRef takeWhile(Predicate belongs) {
    const char *stop = std::find_if_not(next, end, belongs);
    return stop == next ? between(next, next) : take(stop);
  }

  llvm::StringRef take(const char *stop) {
    llvm::StringRef token = between(next, stop);
    for (lastEnd = stop; stop != end;) {
      if (*stop == '#')
        stop = std::find(stop, end, '\n');
      else if (llvm::isSpace(*stop))
        ++stop;
      else
        break;
    }
    next = stop;
    return token;
  }

  const char *lastEnd, *next, *end;
  bool cutShort = false;
};

/// Visits the white space and comments before, between and after the tokens.
void forEachGap(llvm::StringRef text,
                llvm::function_ref<void(llvm::StringRef)> visit);

/// Takes the spelling of one byte from inside a closed string literal. Gives
/// nothing for what is wrong, and for a Unicode escape, which spells several.
inline std::optional<char> takeLiteralByte(const char *&at) {
  char first = *at++;
  if (first != '\\')
    return first == '\n' ? std::nullopt : std::optional(first);
  auto takeDigits = [&](unsigned radix, int count) {
    unsigned value = 0;
    for (unsigned digit; count-- && (digit = llvm::hexDigitValue(*at)) < radix;
         ++at)
      value = value * radix + digit;
    return static_cast<char>(value);
  };
  if (llvm::hexDigitValue(*at) < 8)
    return takeDigits(8, 3);
  char kind = *at++;
  if (kind == 'x' && llvm::isHexDigit(*at))
    return takeDigits(16, 2);
  size_t index = llvm::StringRef("nrt\"'\\abfv?").find(kind);
  if (index == llvm::StringRef::npos)
    return std::nullopt;
  return "\n\r\t\"'\\\a\b\f\v?"[index];
}

} // namespace mlir::endian

#endif // ENDIAN_FORMATS_PROTOBUF_LEXER_H
