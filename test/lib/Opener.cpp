//===- Opener.cpp - A plugin that touches no blob -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

#include <dlfcn.h>

using namespace mlir;

namespace {
/// Opens the library that `t.open` names, and with `t.close` closes it again.
struct OpenPass : PassWrapper<OpenPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(OpenPass)

  StringRef getArgument() const override { return "open-library"; }

  void runOnOperation() override {
    auto path = getOperation()->getAttrOfType<StringAttr>("t.open");
    void *library = dlopen(path.str().c_str(), RTLD_NOW);
    if (!library)
      return signalPassFailure();
    if (getOperation()->hasAttr("t.close"))
      dlclose(library);
  }
};
} // namespace

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Opener", "1",
          [] { PassRegistration<OpenPass>(); }};
}
