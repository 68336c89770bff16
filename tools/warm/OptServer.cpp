//===- OptServer.cpp - Makes the real mlir-opt a warm server --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This is a dialect plugin of its own, since that is how code gets hold of the
// tool's registry, and since --stock runs are to be warm too. It is the last
// option of the server's command line, and never returns to the option parser.
//
//===----------------------------------------------------------------------===//

#include "Server.h"
#include "WarmUp.h"

#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

using namespace mlir;

static void serve(DialectRegistry *registry) {
  endian::serveIfAsked(
      [&] { endian::warmUpOpt(*registry); },
      [&](int argc, char **argv) {
        return asMainReturnCode(MlirOptMain(
            argc, argv, "MLIR modular optimizer driver\n", *registry));
      });
}

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "EndianWarm", "1", serve};
}
