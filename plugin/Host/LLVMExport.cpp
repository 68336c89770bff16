//===- LLVMExport.cpp - Sees each module before its export ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/LLVMExport.h"

#include "Host/DialectInterfaces.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Target/LLVMIR/LLVMTranslationInterface.h"

using namespace mlir;
using namespace mlir::endian;

namespace {
/// It uses nothing of the LLVM dialect's library, which a tool may lack.
class HookedExport : public LLVMTranslationDialectInterface {
public:
  HookedExport(Dialect *builtin, host::ExportHook hook)
      : LLVMTranslationDialectInterface(builtin), hook(hook) {}

  LogicalResult convertOperation(Operation *op, llvm::IRBuilderBase &,
                                 LLVM::ModuleTranslation &) const override {
    return isa<ModuleOp>(op) ? hook(op) : failure();
  }

private:
  host::ExportHook hook;
};
} // namespace

void host::hookLLVMExport(Dialect &builtin, ExportHook hook) {
  // MLIR's own may come before or after this. If after, it is ignored.
  getInterfaceSlot(builtin, HookedExport::getInterfaceID()) =
      std::make_unique<HookedExport>(&builtin, hook);
}
