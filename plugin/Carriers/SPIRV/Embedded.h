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
#include "llvm/ADT/StringSet.h"

#include <atomic>
#include <mutex>

namespace mlir::endian {

/// One for each context. Safe across threads.
class EmbeddedSPIRV {
public:
  /// For a pass that is about to run on `op`.
  void beforePass(Operation *op);

  /// Makes the binaries under `root` portable that a pass has made.
  void convertCreated(Operation *root);

  /// Stands in for both where passes run unseen, each time that `root` is
  /// verified.
  void updateUnwatched(Operation *root);

  /// Ends the process if `root`, which is being written, has a binary that an
  /// unseen pass has made and that no verification has converted.
  void requireConverted(Operation *root);

private:
  /// Notes that the binaries under `root` were not made by a pass.
  void noteInput(Operation *root);

  std::atomic<bool> hasSeenInput = false;
  std::mutex mutex;
  /// Copies, since a context may free an attribute and use its address again.
  llvm::StringSet<> inputs;
};

} // namespace mlir::endian

#endif // ENDIAN_CARRIERS_SPIRV_EMBEDDED_H
