//===- KernelsAVX2.cpp - Kernels for x86-64 with AVX2 ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Kernels.h"

#if defined(__x86_64__)

#include <cstdint>
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

using namespace mlir::endian;

static constexpr size_t width = sizeof(__m256i);

/// Output of this size would only push useful data out of the cache.
static constexpr size_t streamingSize = 8 << 20;

AVX2 static __m256i load(const char *from) {
  return _mm256_loadu_si256(reinterpret_cast<const __m256i *>(from));
}

AVX2 static void store(char *to, __m256i value) {
  _mm256_storeu_si256(reinterpret_cast<__m256i *>(to), value);
}

AVX2 static void reverse(const char *in, char *out, size_t size, size_t group) {
  // Within a group whose size is a power of two, byte i mirrors i ^ (size - 1).
  __m256i order = _mm256_xor_si256(
      _mm256_broadcastsi128_si256(
          _mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)),
      _mm256_set1_epi8(static_cast<char>(group - 1)));

  size_t done = 0;
  size_t toAlignment = -reinterpret_cast<uintptr_t>(out) % width;
  if (in != out && size >= streamingSize && toAlignment % group == 0) {
    scalarKernels.reverse(in, out, toAlignment, group);
    for (done = toAlignment; done + width <= size; done += width)
      _mm256_stream_si256(reinterpret_cast<__m256i *>(out + done),
                          _mm256_shuffle_epi8(load(in + done), order));
    _mm_sfence();
  }
  for (; done + width <= size; done += width)
    store(out + done, _mm256_shuffle_epi8(load(in + done), order));
  scalarKernels.reverse(in + done, out + done, size - done, group);
}

AVX2 static void encodeHex(const char *in, char *out, size_t size) {
  __m256i digits = load("0123456789ABCDEF0123456789ABCDEF");
  __m256i nibble = _mm256_set1_epi8(15);
  size_t done = 0;
  for (; done + width <= size; done += width) {
    // Unpacking works within each half, so put the quarters where it looks.
    __m256i bytes = _mm256_permute4x64_epi64(load(in + done), 0b11011000);
    __m256i high = _mm256_shuffle_epi8(
        digits, _mm256_and_si256(_mm256_srli_epi16(bytes, 4), nibble));
    __m256i low = _mm256_shuffle_epi8(digits, _mm256_and_si256(bytes, nibble));
    store(out + 2 * done, _mm256_unpacklo_epi8(high, low));
    store(out + 2 * done + width, _mm256_unpackhi_epi8(high, low));
  }
  scalarKernels.encodeHex(in + done, out + 2 * done, size - done);
}

AVX2 static __m256i isAtMost(__m256i bytes, char limit) {
  return _mm256_cmpeq_epi8(_mm256_min_epu8(bytes, _mm256_set1_epi8(limit)),
                           bytes);
}

/// Turns each pair of digits into a 16-bit lane. Fails on a bad digit.
AVX2 static bool decodePairs(__m256i text, __m256i &pairs) {
  __m256i number = _mm256_sub_epi8(text, _mm256_set1_epi8('0'));
  __m256i letter = _mm256_sub_epi8(
      _mm256_or_si256(text, _mm256_set1_epi8(0x20)), _mm256_set1_epi8('a'));
  __m256i isNumber = isAtMost(number, 9);
  __m256i values = _mm256_blendv_epi8(
      _mm256_add_epi8(letter, _mm256_set1_epi8(10)), number, isNumber);
  pairs = _mm256_maddubs_epi16(values, _mm256_set1_epi16(0x0110));
  return _mm256_movemask_epi8(_mm256_or_si256(isNumber, isAtMost(letter, 5))) ==
         -1;
}

AVX2 static size_t decodeHex(const char *in, char *out, size_t size) {
  size_t done = 0;
  for (; done + width <= size; done += width) {
    __m256i first, second;
    if (!decodePairs(load(in + 2 * done), first) ||
        !decodePairs(load(in + 2 * done + width), second))
      break;
    store(out + done, _mm256_permute4x64_epi64(
                          _mm256_packus_epi16(first, second), 0b11011000));
  }
  return done + scalarKernels.decodeHex(in + 2 * done, out + done, size - done);
}

const Kernels mlir::endian::avx2Kernels = {"avx2", reverse, encodeHex,
                                           decodeHex};

#endif // defined(__x86_64__)
