//===- foo-compile.cpp - A compiler with a main of its own ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Foo.h"

#include "mlir-endian/Register.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
namespace cl = llvm::cl;

static cl::opt<std::string> inputPath(cl::Positional, cl::desc("<input file>"),
                                      cl::init("-"));

int main(int argc, char **argv) {
  DialectRegistry registry;
  registry.insert<foo::FooDialect>();
  endian::registerEndian(registry);
  // The --endian-* options hold for contexts that are made after this.
  cl::ParseCommandLineOptions(argc, argv, "Doubles the weights\n");

  MLIRContext context(registry);
  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler handler(sources, &context);
  auto module = parseSourceFile<ModuleOp>(inputPath, sources, &context);
  PassManager passes(&context);
  passes.addPass(foo::createDoublePass());
  if (!module || failed(passes.run(*module)))
    return EXIT_FAILURE;
  module->print(llvm::outs());
  return EXIT_SUCCESS;
}
