//===- Kernels.h - The inner loops of the codecs ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This header is compiled for newer processors too, so it defines no inline
// function that the linker could share with the rest of the program.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_SUPPORT_KERNELS_H
#define ENDIAN_SUPPORT_KERNELS_H

#include <cstddef>

namespace mlir::endian {

/// One implementation of the inner loops. No pointer needs any alignment.
struct Kernels {
  const char *name;

  /// Reverses each `group` bytes, 2, 4 or 8, of the `size` bytes at `in`.
  /// `size` is a multiple of `group`, and `out` is `in` or apart from it.
  void (*reverse)(const char *in, char *out, size_t size, size_t group);

  /// Writes two upper-case digits for each of the `size` bytes at `in`.
  void (*encodeHex)(const char *in, char *out, size_t size);

  /// Writes `size` bytes, reading two digits of either case for each. Returns
  /// `size`, or the index of the first byte that has a bad digit.
  size_t (*decodeHex)(const char *in, char *out, size_t size);
};

extern const Kernels scalarKernels;
extern const Kernels avx2Kernels;
extern const Kernels systemZKernels;

/// The fastest kernels that this processor can run.
const Kernels &getKernels();

} // namespace mlir::endian

#endif // ENDIAN_SUPPORT_KERNELS_H
