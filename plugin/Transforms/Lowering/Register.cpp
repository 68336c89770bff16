//===- Register.cpp - Adds the lowering passes to a tool ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mlir-endian/Lowering.h"

#include "Transforms/BeforeExport.h"
#include "Transforms/Lowering/Passes.h"

void mlirEndianRegisterLoweringPasses() {
  mlir::endian::registerEndianLoweringPasses();
  mlir::endian::setBitcastLegalizer(mlir::endian::legalizeLLVMBitcast);
}
