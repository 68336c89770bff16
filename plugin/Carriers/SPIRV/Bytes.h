//===- Bytes.h - A SPIR-V binary held as bytes ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_CARRIERS_SPIRV_BYTES_H
#define ENDIAN_CARRIERS_SPIRV_BYTES_H

#include "mlir-endian/SPIRV.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <cstring>

namespace mlir::endian {

/// `bytes` after `convert`. A last word that is not whole stays as it is.
inline std::string convertSPIRVBytes(llvm::StringRef bytes,
                                     decltype(&convertSPIRVToFile) convert) {
  std::string result = bytes.str();
  llvm::SmallVector<uint32_t> words(bytes.size() / sizeof(uint32_t));
  std::memcpy(words.data(), result.data(), words.size_in_bytes());
  convert(words);
  std::memcpy(result.data(), words.data(), words.size_in_bytes());
  return result;
}

} // namespace mlir::endian

#endif // ENDIAN_CARRIERS_SPIRV_BYTES_H
