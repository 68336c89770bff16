//===- Runner.cpp - mlir-cpu-runner with the repairs ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Loader/Repairs.h"
#include "mlir-endian/Lowering.h"

#include "mlir/ExecutionEngine/JitRunner.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/Target/LLVMIR/Dialect/All.h"
#include "llvm/ExecutionEngine/JITEventListener.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/TargetSelect.h"

#if LLVM_USE_PERF
/// Takes the place of LLVM's. Its listener cannot read a big-endian object's
/// relocations, and says so on stderr for every program, which x86-64 does not.
llvm::JITEventListener *llvm::JITEventListener::createPerfJITEventListener() {
  return nullptr;
}
#endif

int main(int argc, char **argv) {
  llvm::InitLLVM llvm(argc, argv);
  mlir::DialectRegistry registry;
  mlir::endian::registerRepairs(registry);
  mlirEndianRegisterLoweringPasses();
  mlir::registerAllToLLVMIRTranslations(registry);

  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmParser();
  llvm::InitializeNativeTargetAsmPrinter();
  return mlir::JitRunnerMain(argc, argv, registry);
}
