//===- SPIRV.h - SPIR-V binaries at rest ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// MLIR's serializer makes words in the host's order, but lays strings and
// 64-bit numbers over them as they lie in memory. So neither copying the words
// nor swapping each gives a portable binary on a big-endian host.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_SPIRV_H
#define ENDIAN_SPIRV_H

#include "llvm/ADT/ArrayRef.h"

#include <cstdint>

namespace mlir::endian {

/// Turns the result of `spirv::serialize` into words whose bytes in memory are
/// those that a little-endian host would write.
void convertSPIRVToFile(llvm::MutableArrayRef<uint32_t> words);

/// The inverse: turns a file's bytes into the input of `spirv::deserialize`.
void convertSPIRVFromFile(llvm::MutableArrayRef<uint32_t> words);

} // namespace mlir::endian

#endif // ENDIAN_SPIRV_H
