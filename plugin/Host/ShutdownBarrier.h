//===- ShutdownBarrier.h - Shortens llvm_shutdown ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This cuts LLVM's list of managed statics. It holds for LLVM 19 to 23.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_HOST_SHUTDOWNBARRIER_H
#define ENDIAN_HOST_SHUTDOWNBARRIER_H

#include "llvm/Support/ManagedStatic.h"

namespace mlir::endian::host {

/// `llvm_shutdown` destroys managed statics from the newest to the oldest. From
/// now on it destroys only those that are made later, and not the tool's
/// thousands of options and passes.
inline void raiseShutdownBarrier() {
  static struct Barrier : llvm::ManagedStatic<char> {
    void raise() {
      (void)**this;
      Next = nullptr;
    }
  } barrier;
  barrier.raise();
}

} // namespace mlir::endian::host

#endif // ENDIAN_HOST_SHUTDOWNBARRIER_H
