//===- foo-translate.cpp - A project's own translator ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mlir-endian/BlobMemory.h"
#include "mlir-endian/Register.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Tools/mlir-translate/MlirTranslateMain.h"
#include "mlir/Tools/mlir-translate/Translation.h"

using namespace mlir;

// This code takes the bytes of a resource blob for C++ numbers.
MLIR_ENDIAN_STATE_BLOB_MEMORY(host);

static LogicalResult exportWeights(ModuleOp module, raw_ostream &os) {
  Attribute weights = module->getAttr("foo.weights");
  if (auto dense = dyn_cast_or_null<DenseIntElementsAttr>(weights)) {
    llvm::interleaveComma(dense, os);
    return success();
  }
  auto blob = dyn_cast_or_null<DenseI32ResourceElementsAttr>(weights);
  if (!blob || !blob.tryGetAsArrayRef())
    return module.emitError("expected integers in 'foo.weights'");
  llvm::interleaveComma(*blob.tryGetAsArrayRef(), os);
  return success();
}

int main(int argc, char **argv) {
  TranslateFromMLIRRegistration registration(
      "export-weights", "Print the weights in decimal", exportWeights);
  endian::registerEndianForTranslations();
  return failed(mlirTranslateMain(argc, argv, "foo-translate"));
}
