//===- PassWatch.h - Sees each pass that a context runs ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A plugin cannot add an instrumentation, so this takes the context's one
// action handler. `--log-actions-to` and its like take that back, and MLIR has
// no way to chain two. It holds for MLIR 19 to 23.
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_HOST_PASSWATCH_H
#define ENDIAN_HOST_PASSWATCH_H

#include "mlir/IR/MLIRContext.h"

#include <memory>

namespace mlir {
class Operation;
class Pass;
} // namespace mlir

namespace mlir::endian::host {

class PassWatch {
public:
  using Callback = void (*)(const Pass &, Operation *);

  /// The callbacks get a pass and the operation that it runs on, on its thread.
  PassWatch(MLIRContext *context, Callback beforePass, Callback afterPass);

  /// False if the context has another handler, so that passes may run unseen.
  bool seesEveryPass() const { return !handler.expired(); }

private:
  std::weak_ptr<void> handler;
};

} // namespace mlir::endian::host

#endif // ENDIAN_HOST_PASSWATCH_H
