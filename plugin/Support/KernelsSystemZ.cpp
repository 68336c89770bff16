//===- KernelsSystemZ.cpp - Kernels for the s390x vector facility ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Permutations would be shorter, but qemu emulates them byte by byte, and
// rotations and arithmetic in one step.
//
//===----------------------------------------------------------------------===//

#include "Support/Kernels.h"

#if defined(__s390x__)

#include <vecintrin.h>

using namespace mlir::endian;

using Bytes = __vector unsigned char;
using Pairs = __vector unsigned short;

static constexpr size_t width = sizeof(Bytes);

static Bytes load(const char *from) {
  return vec_xl(0, reinterpret_cast<const unsigned char *>(from));
}

static void store(char *to, Bytes value) {
  vec_xst(value, 0, reinterpret_cast<unsigned char *>(to));
}

static Bytes splat(unsigned char value) { return vec_splats(value); }

/// Exchanges the halves of each lane of type `T`.
template <typename T>
static Bytes exchangeHalves(Bytes bytes) {
  typedef T Lanes __attribute__((vector_size(width)));
  return Bytes(vec_rli(Lanes(bytes), sizeof(T) * 4));
}

template <size_t Group>
static void reverseGroups(const char *in, char *out, size_t size) {
  size_t done = 0;
  for (; done + width <= size; done += width) {
    Bytes bytes = exchangeHalves<unsigned short>(load(in + done));
    if (Group >= 4)
      bytes = exchangeHalves<unsigned>(bytes);
    if (Group == 8)
      bytes = exchangeHalves<unsigned long long>(bytes);
    store(out + done, bytes);
  }
  scalarKernels.reverse(in + done, out + done, size - done, Group);
}

static void reverse(const char *in, char *out, size_t size, size_t group) {
  if (group == 2)
    reverseGroups<2>(in, out, size);
  else if (group == 4)
    reverseGroups<4>(in, out, size);
  else
    reverseGroups<8>(in, out, size);
}

/// The two digits of the byte in each lane.
static Bytes encodeDigits(Pairs lanes) {
  Bytes nibbles = Bytes(lanes << 4 | lanes) & splat(15);
  return nibbles + splat('0') +
         (Bytes(vec_cmpgt(nibbles, splat(9))) & splat('A' - '0' - 10));
}

static void encodeHex(const char *in, char *out, size_t size) {
  size_t done = 0;
  for (; done + width <= size; done += width) {
    Bytes bytes = load(in + done);
    store(out + 2 * done, encodeDigits(vec_unpackh(bytes)));
    store(out + 2 * done + width, encodeDigits(vec_unpackl(bytes)));
  }
  scalarKernels.encodeHex(in + done, out + 2 * done, size - done);
}

/// The value of each digit, or more than 15 for a bad one.
static Bytes decodeDigits(Bytes text) {
  Bytes number = text - splat('0');
  Bytes letter = vec_min((text | splat(0x20)) - splat('a'), splat(6));
  return vec_sel(letter + splat(10), number, vec_cmplt(number, splat(10)));
}

/// Leaves the byte that each two nibbles make in the low half of their lane.
static Pairs joinNibbles(Bytes nibbles) {
  return Pairs(nibbles) >> 4 | Pairs(nibbles);
}

static size_t decodeHex(const char *in, char *out, size_t size) {
  size_t done = 0;
  for (; done + width <= size; done += width) {
    Bytes first = decodeDigits(load(in + 2 * done));
    Bytes second = decodeDigits(load(in + 2 * done + width));
    if (vec_any_gt(first | second, splat(15)))
      break;
    store(out + done, vec_pack(joinNibbles(first), joinNibbles(second)));
  }
  return done + scalarKernels.decodeHex(in + 2 * done, out + done, size - done);
}

const Kernels mlir::endian::systemZKernels = {"vector facility", reverse,
                                              encodeHex, decodeHex};

#endif // defined(__s390x__)
