//===- PassPluginsOnly.cpp - Has no --load-dialect-plugin -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Like CIRCT's firtool, it has a main and a context of its own. It prints the
// integers in the attribute `t.a` of its input.
//
//===----------------------------------------------------------------------===//

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"

using namespace mlir;
namespace cl = llvm::cl;

int main(int argc, char **argv) {
  cl::opt<std::string> inputPath(cl::Positional, cl::init("-"));
  cl::list<std::string> plugins("load-pass-plugin");
  plugins.setCallback([](const std::string &path) {
    llvm::cantFail(PassPlugin::load(path)).registerPassRegistryCallbacks();
  });
  MLIRContext context;
  cl::ParseCommandLineOptions(argc, argv);

  auto module = parseSourceFile<ModuleOp>(inputPath, &context);
  if (!module)
    return EXIT_FAILURE;
  for (Attribute attr : (*module)->getAttrOfType<ArrayAttr>("t.a")) {
    if (auto blob = dyn_cast<DenseI32ResourceElementsAttr>(attr))
      llvm::interleaveComma(*blob.tryGetAsArrayRef(), llvm::outs());
    else
      llvm::interleaveComma(cast<ElementsAttr>(attr).getValues<APInt>(),
                            llvm::outs());
    llvm::outs() << "\n";
  }
  return EXIT_SUCCESS;
}
