//===- Hex.cpp - Bytes to and from hex digits -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Hex.h"

#include "Support/Kernels.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace mlir;

void endian::encodeHex(ArrayRef<char> bytes,
                       function_ref<void(StringRef)> consume) {
  char digits[32 << 10];
  while (!bytes.empty()) {
    size_t size = std::min(bytes.size(), sizeof(digits) / 2);
    getKernels().encodeHex(bytes.data(), digits, size);
    consume(StringRef(digits, 2 * size));
    bytes = bytes.drop_front(size);
  }
}

std::optional<size_t> endian::decodeHex(StringRef digits,
                                        MutableArrayRef<char> out) {
  assert(digits.size() == 2 * out.size() && "sizes differ");
  size_t done = getKernels().decodeHex(digits.data(), out.data(), out.size());
  if (done == out.size())
    return std::nullopt;
  return 2 * done + isHexDigit(digits[2 * done]);
}
