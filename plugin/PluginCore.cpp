//===- PluginCore.cpp - The entry points of EndianCore.so -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Loader.h"

#include "Hooks/HostOptions.h"
#include "mlir-endian/Register.h"

#include "llvm/Support/raw_ostream.h"

#include <cstdlib>

using namespace mlir;

void mlirEndianStartPassPlugin(const char *pluginPath) {
  // Only a dialect plugin is handed the tool's registry, so become one.
  if (endian::addHostOption("load-dialect-plugin", pluginPath))
    return;
  llvm::errs() << "mlir-endian: error: this tool has no --load-dialect-plugin "
                  "option; link it with the MLIREndian library instead\n";
  std::_Exit(EXIT_FAILURE);
}

void mlirEndianStartDialectPlugin(const char *pluginPath,
                                  DialectRegistry *registry) {
  endian::registerEndian(*registry);
}
