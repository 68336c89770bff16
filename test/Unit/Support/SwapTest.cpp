//===- SwapTest.cpp - Byte order conversions and hex digits ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Swap.h"
#include "Support/Hex.h"

#include "gtest/gtest.h"

using namespace mlir::endian;
using llvm::endianness;

/// Converts `bytes` into other memory and in place, which must agree.
static std::string convert(decltype(convertComponents) function,
                           std::string bytes, size_t componentBytes,
                           endianness order = endianness::big) {
  std::string out(bytes.size(), '.');
  llvm::MutableArrayRef<char> in(bytes.data(), bytes.size());
  function(in, {out.data(), out.size()}, componentBytes, order);
  function(in, in, componentBytes, order);
  EXPECT_EQ(bytes, out);
  return out;
}

TEST(Swap, ComponentsAreMirrored) {
  EXPECT_EQ(convert(convertComponents, "abcdef", 3), "cbafed");
  EXPECT_EQ(convert(convertComponents, "abcdefghij", 10), "jihgfedcba");
  EXPECT_EQ(convert(convertComponents, "abcdefghijklmnop", 16),
            "ponmlkjihgfedcba");
}

TEST(Swap, DenseStorageKeepsTheOrderOfWords) {
  EXPECT_EQ(convert(convertDenseStorage, "abcdef", 3), "cbafed");
  EXPECT_EQ(convert(convertDenseStorage, "abcdefghij", 10), "hgfedcbaji");
  EXPECT_EQ(convert(convertDenseStorage, "abcdefghijklmnop", 16),
            "hgfedcbaponmlkji");
}

TEST(Swap, SomeBytesStay) {
  EXPECT_EQ(convert(convertComponents, "abcd", 4, endianness::little), "abcd");
  EXPECT_EQ(convert(convertComponents, "abcd", 1), "abcd");
  EXPECT_EQ(convert(convertComponents, "abcd", 0), "abcd");
  EXPECT_EQ(convert(convertComponents, "abcdef", 4), "dcbaef");
  EXPECT_EQ(convert(convertComponents, "abcde", 3), "cbade");
}

TEST(Hex, EncodesInPieces) {
  std::vector<char> bytes(40000, '\xab');
  bytes.back() = 1;
  std::string text;
  encodeHex(bytes, [&](llvm::StringRef piece) { text += piece; });
  EXPECT_EQ(text.size(), 80000u);
  EXPECT_EQ(text.substr(79994), "ABAB01");
}

TEST(Hex, NamesTheBadDigit) {
  char out[2];
  EXPECT_EQ(decodeHex("00fF", out), std::nullopt);
  EXPECT_EQ(decodeHex("00g0", out), 2u);
  EXPECT_EQ(decodeHex("000g", out), 3u);
}
