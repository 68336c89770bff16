//===- Lowering.h - Adds the lowering passes to a tool ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_LOWERING_H
#define ENDIAN_LOWERING_H

/// Registers `endian-legalize-bitcast` and `endian-lower-tf`. They are apart
/// from `registerEndian`, in the library MLIREndianLowering, because they need
/// the arith, complex, llvm, tensor and vector dialects. The name is a C one
/// because the plugin looks it up in EndianLowering.so.
///
/// With MLIR_ENDIAN_LEGALIZE_BITCAST=1, a context that was given
/// `registerEndian` then applies the first to whatever it exports to LLVM IR.
extern "C" void mlirEndianRegisterLoweringPasses();

#endif // ENDIAN_LOWERING_H
