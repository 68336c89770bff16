//===- PluginCore.cpp - The entry points of EndianCore.so -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Loader/Loader.h"

#include "Host/ContextDiscovery.h"
#include "Host/HostOptions.h"
#include "Loader/Attach.h"
#include "Loader/Input.h"
#include "Loader/Options.h"
#include "Loader/Repairs.h"
#include "Support/Message.h"
#include "mlir-endian/Lowering.h"
#include "mlir-endian/Register.h"

#include "mlir/Pass/PassRegistry.h"
#include "llvm/Support/Path.h"

#include <dlfcn.h>
#include <mutex>

using namespace mlir;
using namespace mlir::endian;

#ifdef ENDIAN_ENABLE_FORMATS
static constexpr bool hasFormats = true;
#else
static constexpr bool hasFormats = false;
#endif

const bool endian::isLinkedIn = false;

static bool hasRegistry;

/// A tool that lacks the dialects of these passes cannot open their library. It
/// keeps the rest of the plugin, and gives the reason to whoever names a pass.
static void loadLoweringPasses(const std::string &path) {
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

void mlirEndianStartLibrary(const char *pluginPath) {
  registerOptions();
  if (!isEnabled())
    return;
  static std::once_flag once;
  std::call_once(once, [&] {
    std::string folder = llvm::sys::path::parent_path(pluginPath).str();
    if (hasFormats)
      setFormatSupportLibrary(folder + "/EndianFormats.so");
    setTranslatorPath(
        (llvm::sys::path::parent_path(folder) + "/bin/endian-translate").str());
    loadLoweringPasses(folder + "/EndianLowering.so");
  });
}

void mlirEndianStartDialectPlugin(const char *pluginPath,
                                  DialectRegistry *registry) {
  registerOptions();
  hasRegistry = true;
  registerEndian(*registry);
  mlirEndianStartLibrary(pluginPath);
  if (hasFormats)
    installInputHook();
}

void mlirEndianStartPassPlugin(const char *pluginPath) {
  registerOptions();
  if (!isEnabled())
    return;
  // Only a dialect plugin is handed the tool's registry, so become one.
  host::loadAsDialectPlugin(pluginPath);
  if (hasRegistry)
    return;

  static DialectRegistry &registry = *new DialectRegistry;
  mlirEndianStartDialectPlugin(pluginPath, &registry);
  std::string obstacle =
      llvm::toString(host::discoverContexts([](MLIRContext *context) {
        if (!isAttached(context))
          context->appendDialectRegistry(registry);
      }));
  reportRepair("contexts of a tool without --load-dialect-plugin", obstacle);
  if (obstacle.empty())
    return;
  stop({},
       "this tool has no --load-dialect-plugin option, and its contexts cannot "
       "be found otherwise (" +
           obstacle + "); link it with the MLIREndian library instead");
}
