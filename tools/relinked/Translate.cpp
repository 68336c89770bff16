//===- Translate.cpp - mlir-translate with the repairs --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../warm/Server.h"
#include "../warm/WarmUp.h"
#include "Host/Translations.h"
#include "Host/UpstreamTests.h"
#include "Loader/Repairs.h"
#include "Loader/Translations.h"
#include "mlir-endian/Lowering.h"

#include "mlir/InitAllTranslations.h"
#include "mlir/Support/LogicalResult.h"
#include "mlir/Tools/mlir-translate/MlirTranslateMain.h"

using namespace mlir;

static int runTool(int argc, char **argv) {
  return failed(mlirTranslateMain(argc, argv, "MLIR Translation Testing Tool"));
}

int main(int argc, char **argv) {
  mlirEndianRegisterLoweringPasses();
  registerAllTranslations();
  registerTestRoundtripSPIRV();
  registerTestRoundtripDebugSPIRV();
#ifdef MLIR_INCLUDE_TESTS
  registerTestToLLVMIR();
  registerTestFromLLVMIR();
#endif
  endian::repairTranslations(endian::registerRepairs);

  endian::serveIfAsked(
      [] { endian::warmUpTranslations(endian::host::getTranslations()); },
      runTool);
  return runTool(argc, argv);
}
