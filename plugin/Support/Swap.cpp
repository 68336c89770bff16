//===- Swap.cpp - Reverses the bytes of elements --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Swap.h"

#include "Support/Kernels.h"

#include <algorithm>

using namespace llvm;
using namespace mlir;

static void copyUnlessSame(ArrayRef<char> in, char *out) {
  if (in.data() != out)
    std::copy(in.begin(), in.end(), out);
}

/// Reverses each run of `wordBytes`, or what is left of it, in each component.
static void reverseWords(ArrayRef<char> in, MutableArrayRef<char> out,
                         size_t componentBytes, size_t wordBytes,
                         endianness order) {
  assert(in.size() == out.size() && "sizes differ");
  if (order == endianness::little || componentBytes <= 1)
    return copyUnlessSame(in, out.data());

  size_t size = in.size() - in.size() % componentBytes;
  if (has_single_bit(wordBytes) && wordBytes <= 8 &&
      componentBytes % wordBytes == 0) {
    endian::getKernels().reverse(in.data(), out.data(), size, wordBytes);
    return copyUnlessSame(in.drop_front(size), out.data() + size);
  }

  copyUnlessSame(in, out.data());
  for (size_t start = 0; start != size; start += componentBytes) {
    char *component = out.data() + start;
    for (size_t word = 0; word < componentBytes; word += wordBytes)
      std::reverse(component + word,
                   component + std::min(word + wordBytes, componentBytes));
  }
}

void endian::convertComponents(ArrayRef<char> in, MutableArrayRef<char> out,
                               size_t componentBytes, endianness order) {
  reverseWords(in, out, componentBytes, componentBytes, order);
}

void endian::convertDenseStorage(ArrayRef<char> in, MutableArrayRef<char> out,
                                 size_t componentBytes, endianness order) {
  reverseWords(in, out, componentBytes,
               std::min(componentBytes, sizeof(uint64_t)), order);
}
