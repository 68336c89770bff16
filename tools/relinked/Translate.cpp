//===- Translate.cpp - mlir-translate with the repairs --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/UpstreamTests.h"
#include "Loader/Repairs.h"
#include "Loader/Translations.h"
#include "mlir-endian/Lowering.h"

#include "mlir/InitAllTranslations.h"
#include "mlir/Support/LogicalResult.h"
#include "mlir/Tools/mlir-translate/MlirTranslateMain.h"

using namespace mlir;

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
  return failed(mlirTranslateMain(argc, argv, "MLIR Translation Testing Tool"));
}
