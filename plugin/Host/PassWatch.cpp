//===- PassWatch.cpp - Sees each pass that a context runs -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/PassWatch.h"

#include "mlir/IR/Action.h"
#include "mlir/IR/Operation.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;
using namespace mlir::endian;

host::PassWatch::PassWatch(MLIRContext *context, Callback beforePass,
                           Callback afterPass) {
  if (context->hasActionHandler())
    return;
  auto token = std::make_shared<char>();
  handler = token;
  context->registerActionHandler(
      [token, beforePass, afterPass](function_ref<void()> run,
                                     const tracing::Action &action) {
        if (action.getTag() != "pass-execution")
          return run();
        auto *op = cast<Operation *>(action.getContextIRUnits().front());
        const Pass &pass =
            static_cast<const PassExecutionAction &>(action).getPass();
        beforePass(pass, op);
        run();
        afterPass(pass, op);
      });
}
