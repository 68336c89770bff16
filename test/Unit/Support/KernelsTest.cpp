//===- KernelsTest.cpp - Vector kernels against the scalar ones -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Kernels.h"

#include "gtest/gtest.h"

#include <random>
#include <string>

using namespace mlir::endian;

/// Several vectors and a tail, at every offset within the widest vector.
static constexpr size_t maxSize = 136, numOffsets = 32;

static std::string getRandomBytes(size_t size) {
  std::mt19937 random(1);
  std::string bytes(size, 0);
  for (char &byte : bytes)
    byte = static_cast<char>(random());
  return bytes;
}

/// Runs `kernel` with both implementations at each size and alignment, and
/// compares the whole buffers so that a stray write shows too.
template <typename Fn>
static void compareWithScalar(const std::string &input, size_t step,
                              Fn kernel) {
  for (size_t size = 0; size <= maxSize; size += step)
    for (size_t from = 0; from != numOffsets; ++from)
      for (size_t to = 0; to != numOffsets; ++to) {
        std::string want(2 * maxSize + 2 * numOffsets, '.'), got = want;
        kernel(scalarKernels, &input[from], &want[to], size);
        kernel(getKernels(), &input[from], &got[to], size);
        if (got != want)
          FAIL() << "size " << size << ", offsets " << from << " and " << to;
      }
}

TEST(Kernels, ScalarOnesGiveKnownResults) {
  std::string out(8, 0);
  scalarKernels.reverse("abcdefgh", out.data(), 8, 2);
  EXPECT_EQ(out, "badcfehg");
  scalarKernels.reverse("abcdefgh", out.data(), 8, 4);
  EXPECT_EQ(out, "dcbahgfe");
  scalarKernels.reverse("abcdefgh", out.data(), 8, 8);
  EXPECT_EQ(out, "hgfedcba");
  scalarKernels.encodeHex("\x01\x9a\xf0\x7f", out.data(), 4);
  EXPECT_EQ(out, "019AF07F");
  EXPECT_EQ(scalarKernels.decodeHex("6d4C4952", out.data(), 4), 4u);
  EXPECT_EQ(out.substr(0, 4), "mLIR");
}

TEST(Kernels, Reverse) {
  RecordProperty("kernels", getKernels().name);
  std::string input = getRandomBytes(maxSize + numOffsets);
  for (size_t group : {2, 4, 8}) {
    compareWithScalar(input, group, [&](auto &k, auto *in, char *out, auto n) {
      k.reverse(in, out, n, group);
    });
    compareWithScalar(input, group, [&](auto &k, auto *in, char *out, auto n) {
      std::copy_n(in, n, out);
      k.reverse(out, out, n, group);
    });
  }
}

TEST(Kernels, ReversePastTheCache) {
  constexpr size_t size = (8 << 20) + 40;
  std::string input = getRandomBytes(size);
  for (size_t offset : {0, 1, 4}) {
    std::string want(size + 8, '.'), got = want;
    scalarKernels.reverse(input.data(), &want[offset], size, 4);
    getKernels().reverse(input.data(), &got[offset], size, 4);
    EXPECT_TRUE(got == want) << "offset " << offset;
  }
}

TEST(Kernels, EncodeHex) {
  compareWithScalar(
      getRandomBytes(maxSize + numOffsets), 1,
      [](auto &k, auto *in, char *out, auto n) { k.encodeHex(in, out, n); });
}

TEST(Kernels, DecodeHex) {
  std::string digits = getRandomBytes(2 * maxSize + numOffsets);
  for (char &digit : digits)
    digit = "0123456789abcdefABCDEF"[static_cast<uint8_t>(digit) % 22];
  compareWithScalar(digits, 1, [](auto &k, auto *in, char *out, size_t n) {
    ASSERT_EQ(k.decodeHex(in, out, n), n);
  });
}

TEST(Kernels, DecodeHexFindsEveryBadDigit) {
  char out[70];
  for (int character = 0; character != 256; ++character)
    for (size_t position = 0; position != 2 * sizeof(out); ++position) {
      std::string digits(2 * sizeof(out), '0');
      digits[position] = static_cast<char>(character);
      ASSERT_EQ(getKernels().decodeHex(digits.data(), out, sizeof(out)),
                std::isxdigit(character) ? sizeof(out) : position / 2)
          << "character " << character << " at " << position;
    }
}
