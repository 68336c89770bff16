//===- Embedded.h - SPIR-V binaries inside IR -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `gpu-module-to-binary` and the Vulkan launch lowering copy the serializer's
// words into strings. On a big-endian host such a string starts with the magic
// number in that order. One that came with the input is left alone, as it is
// on any other host.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_CARRIERS_SPIRV_EMBEDDED_H
#define ENDIAN_CARRIERS_SPIRV_EMBEDDED_H

#include "mlir/IR/BuiltinAttributes.h"

#include <mutex>

namespace mlir::endian {

/// One for each context. Safe across threads.
class EmbeddedSPIRV {
public:
  /// Whether a pass of `context` could serialize anything.
  static bool isPossible(MLIRContext *context);

  /// Notes that the binaries under `root` were not made by a pass.
  void noteInput(Operation *root);

  /// Makes the other binaries under `root` portable.
  void convertCreated(Operation *root);

private:
  std::mutex mutex;
  DenseSet<StringAttr> inputs;
};

} // namespace mlir::endian

#endif // ENDIAN_CARRIERS_SPIRV_EMBEDDED_H
