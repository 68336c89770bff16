//===- Runner.cpp - mlir-cpu-runner with the repairs ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Loader/Repairs.h"

#include "mlir/ExecutionEngine/JitRunner.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/Target/LLVMIR/Dialect/All.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/TargetSelect.h"

int main(int argc, char **argv) {
  llvm::InitLLVM llvm(argc, argv);
  mlir::DialectRegistry registry;
  mlir::endian::registerRepairs(registry);
  mlir::registerAllToLLVMIRTranslations(registry);

  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmParser();
  llvm::InitializeNativeTargetAsmPrinter();
  return mlir::JitRunnerMain(argc, argv, registry);
}
