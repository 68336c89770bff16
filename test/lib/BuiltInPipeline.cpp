//===- BuiltInPipeline.cpp - Runs a pass that no flag names ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mlir/IR/DialectRegistry.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir;

int main(int argc, char **argv) {
  DialectRegistry registry;
  std::string input =
      registerAndParseCLIOptions(argc, argv, "", registry).first;
  MlirOptMainConfig config = MlirOptMainConfig::createFromCLOptions();
  config.setPassPipelineSetupFn([](PassManager &passes) {
    passes.addPass(createCSEPass());
    return success();
  });
  std::unique_ptr<llvm::MemoryBuffer> file = openInputFile(input);
  return !file ||
         failed(MlirOptMain(llvm::outs(), std::move(file), registry, config));
}
