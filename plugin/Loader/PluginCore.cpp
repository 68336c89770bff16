//===- PluginCore.cpp - The entry points of EndianCore.so -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Loader/Loader.h"

#include "Dialect/FormatSupport.h"
#include "Host/HostOptions.h"
#include "mlir-endian/Lowering.h"
#include "mlir-endian/Register.h"

#include "mlir/Pass/PassRegistry.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdlib>
#include <dlfcn.h>
#include <mutex>

using namespace mlir;

/// A tool that lacks the dialects of these passes cannot open their library. It
/// keeps the rest of the plugin, and gives the reason to whoever names a pass.
static void loadLoweringPasses(StringRef pluginPath) {
  std::string path =
      (llvm::sys::path::parent_path(pluginPath) + "/EndianLowering.so").str();
  if (void *library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL))
    return reinterpret_cast<decltype(&mlirEndianRegisterLoweringPasses)>(
        dlsym(library, "mlirEndianRegisterLoweringPasses"))();

  std::string reason = dlerror();
  for (StringRef name : {"endian-legalize-bitcast", "endian-lower-tf"})
    registerPassPipeline(
        name, "Not available in this tool",
        [=](OpPassManager &, StringRef, auto reportError) {
          return reportError("'" + name + "' is not available: " + reason);
        },
        [](auto) {});
}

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
  endian::setFormatSupportLibrary(
      (llvm::sys::path::parent_path(pluginPath) + "/EndianFormats.so").str());
  endian::registerEndian(*registry);
  static std::once_flag once;
  std::call_once(once, loadLoweringPasses, pluginPath);
}
