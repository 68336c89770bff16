//===- Kernels.cpp - Scalar kernels, and the choice of kernels ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Kernels.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

#if defined(__s390x__) && defined(__linux__)
#include <sys/auxv.h>
#endif

using namespace mlir;

template <typename T>
static void reverseAs(const char *in, char *out, size_t size) {
  using namespace llvm::support::endian;
  for (size_t i = 0; i != size; i += sizeof(T))
    write<T>(out + i, read<T>(in + i, llvm::endianness::big),
             llvm::endianness::little);
}

static void reverse(const char *in, char *out, size_t size, size_t group) {
  if (group == 2)
    reverseAs<uint16_t>(in, out, size);
  else if (group == 4)
    reverseAs<uint32_t>(in, out, size);
  else
    reverseAs<uint64_t>(in, out, size);
}

static void encodeHex(const char *in, char *out, size_t size) {
  for (size_t i = 0; i != size; ++i) {
    uint8_t byte = in[i];
    out[2 * i] = llvm::hexdigit(byte >> 4);
    out[2 * i + 1] = llvm::hexdigit(byte & 15);
  }
}

static size_t decodeHex(const char *in, char *out, size_t size) {
  for (size_t i = 0; i != size; ++i) {
    uint8_t byte;
    if (!llvm::tryGetHexFromNibbles(in[2 * i], in[2 * i + 1], byte))
      return i;
    out[i] = static_cast<char>(byte);
  }
  return size;
}

const endian::Kernels endian::scalarKernels = {"scalar", reverse, encodeHex,
                                               decodeHex};

const endian::Kernels &endian::getKernels() {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2"))
    return avx2Kernels;
#elif defined(__s390x__) && defined(__linux__)
  if (getauxval(AT_HWCAP) & HWCAP_S390_VX)
    return systemZKernels;
#endif
  return scalarKernels;
}
