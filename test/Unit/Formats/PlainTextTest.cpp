//===- PlainTextTest.cpp - The fast reader against libprotobuf ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats/Protobuf/PlainText.h"
#include "Formats/Protobuf/FirstError.h"

#include "Formats/TensorFlow/Graph.pb.h"

#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"

#include <google/protobuf/text_format.h>

#include <random>

using namespace mlir;
using namespace mlir::endian;

static std::optional<std::string> readFast(const std::string &text) {
  tf::AttrValue value;
  if (!tryParsePlainText(text, value))
    return std::nullopt;
  return value.SerializeAsString();
}

static std::optional<std::string> readWithLibrary(const std::string &text) {
  FirstError unlogged;
  gpb::TextFormat::Parser parser;
  parser.RecordErrorsTo(&unlogged);
  parser.SetRecursionLimit(maxNesting);
  tf::AttrValue value;
  if (!parser.ParseFromString(text, &value))
    return std::nullopt;
  return value.SerializeAsString();
}

static std::string nest(int depth) {
  std::string text;
  for (int i = 0; i != depth; ++i)
    text += std::array{"func {", "attr {", "value {"}[i % 3];
  return text + std::string(depth, '}');
}

static const char *const usualTexts[] = {
    "",
    "tensor {\r\n  dtype: DT_FLOAT # why\r\n  tensor_shape {dim{size:2}}\r\n}",
    R"(tensor: < tensor_content: "\000\1\77\377\400\18\xF\x41g"; dtype: 3, >)",
    R"(s: "\n\r\t\"\'\\\a\b\f\v\?" 'é"#' # a gap
          "" "'")",
    "list { i: [0, -0, 10, 010, 0x1F, - 5, -9223372036854775808] i: [] }",
    "list { f: [1, -0.0, .5, 1e-46, 3.5e38, 2.5f, -inf, nan] }",
    "list { b: [t, False, 1] }",
    "list { shape [{}, < unknown_rank: true >] type: [DT_BOOL, 999] s: ['a'] }",
    "tensor { int_val: [2147483647, -2147483648] uint32_val: 4294967295 }",
    "tensor { uint64_val: 18446744073709551615 double_val: 0.1 }",
    "func { name: '' name: 'f' attr { key: 'k' value { i: 0 } } }",
};

TEST(PlainText, ReadsTheUsualSpellings) {
  for (std::string text : usualTexts) {
    EXPECT_TRUE(readFast(text)) << text;
    EXPECT_EQ(readFast(text), readWithLibrary(text)) << text;
  }
}

TEST(PlainText, DeclinesWhatIsWrong) {
  for (std::string text : {"i: 0 i: 0",
                           "i: 0 b: true",
                           "i 1",
                           "i:",
                           "i: [1]",
                           "i: 09",
                           "i: 1x",
                           "i: 9223372036854775808",
                           "tensor { int_val: 2147483648 }",
                           "f: 1e",
                           "s:",
                           "s: a",
                           "s: '",
                           "s: 'a\\'",
                           "s: 'a\"",
                           "s: 'a\nb'",
                           "s: '\\8'",
                           "s: '\\x'",
                           "type: DT_NONE",
                           "list { i: [1,] }",
                           "list { i: [1 2] }",
                           "list { >",
                           "list {",
                           "}",
                           "i: 1;;",
                           "j: 1"}) {
    EXPECT_FALSE(readWithLibrary(text)) << text;
    EXPECT_FALSE(readFast(text)) << text;
  }
}

TEST(PlainText, NestsAsDeepAsTheLibrary) {
  ASSERT_TRUE(readWithLibrary(nest(maxNesting)));
  EXPECT_EQ(readFast(nest(maxNesting)), readWithLibrary(nest(maxNesting)));
  EXPECT_FALSE(readFast(nest(maxNesting + 1)));
}

TEST(PlainText, AgreesWithTheLibraryOnDamagedTexts) {
  StringRef characters = StringLiteral::withInnerNUL(
      "\0\1\x80 \t\n\r#:;,{}<>[]\"'\\-+._01789aefinuxX");
  std::minstd_rand random(1);
  int numRead = 0;
  for (int round = 0; round != 3000; ++round) {
    for (std::string text : usualTexts) {
      for (int edits = 1 + round % 3; edits--;) {
        size_t position = random() % (text.size() + 1), removed = random() % 2;
        size_t added = random() % 2;
        text.replace(position, removed, added,
                     characters[random() % characters.size()]);
      }
      if (std::optional<std::string> read = readFast(text)) {
        ASSERT_EQ(read, readWithLibrary(text)) << llvm::toHex(text);
        ++numRead;
      }
    }
  }
  EXPECT_GT(numRead, 5000);
}
