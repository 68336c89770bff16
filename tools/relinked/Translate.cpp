//===- Translate.cpp - mlir-translate with the hooks ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../warm/Server.h"
#include "../warm/WarmUp.h"
#include "Loader/Hooks.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/IR/MLIRContext.h"
#include "mlir/InitAllTranslations.h"
#include "mlir/Tools/mlir-translate/MlirTranslateMain.h"
#include "mlir/Tools/mlir-translate/Translation.h"
#include "llvm/ADT/StringMap.h"

using namespace mlir;

namespace mlir {
void registerTestRoundtripSPIRV();
void registerTestRoundtripDebugSPIRV();
void registerTestToLLVMIR();
void registerTestFromLLVMIR();
} // namespace mlir

/// Only their option's parser lists the registered translations.
static llvm::StringMap<Translation *> getTranslations() {
  llvm::cl::opt<const Translation *, false, TranslationParser> option("");
  TranslationParser &parser = option.getParser();
  llvm::StringMap<Translation *> translations;
  for (unsigned i = 0; i != parser.getNumOptions(); ++i) {
    const Translation *translation = nullptr;
    parser.parse(option, parser.getOption(i), "", translation);
    translations[parser.getOption(i)] = const_cast<Translation *>(translation);
  }
  option.removeArgument();
  return translations;
}

static int runTool(int argc, char **argv) {
  return failed(mlirTranslateMain(argc, argv, "MLIR Translation Testing Tool"));
}

int main(int argc, char **argv) {
  registerAllTranslations();
  registerTestRoundtripSPIRV();
  registerTestRoundtripDebugSPIRV();
#ifdef MLIR_INCLUDE_TESTS
  registerTestToLLVMIR();
  registerTestFromLLVMIR();
#endif

  // The tool makes its own contexts, and first shows them to a translation.
  DialectRegistry hooks;
  endian::registerHooks(hooks);
  llvm::StringMap<Translation *> translations = getTranslations();
  for (auto &entry : translations) {
    Translation stock = *entry.second;
    *entry.second = Translation(
        [stock, &hooks](auto &input, raw_ostream &os, MLIRContext *context) {
          context->appendDialectRegistry(hooks);
          return stock(input, os, context);
        },
        stock.getDescription(), stock.getInputAlignment());
  }

  endian::serveIfAsked([&] { endian::warmUpTranslations(translations); },
                       runTool);
  return runTool(argc, argv);
}
