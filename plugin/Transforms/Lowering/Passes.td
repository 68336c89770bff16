//===- Passes.td - Passes that need upstream dialects ------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ENDIAN_TRANSFORMS_LOWERING_PASSES_TD
#define ENDIAN_TRANSFORMS_LOWERING_PASSES_TD

include "mlir/Pass/PassBase.td"

def EndianLegalizeBitcast : Pass<"endian-legalize-bitcast"> {
  let summary = "Give width-changing bitcasts little-endian results everywhere";
  let description = [{
    Rewrites each `vector.bitcast` and `llvm.bitcast` that changes the number of
    lanes, so that lower lanes are less significant on every target. The result
    selects between the plain cast and shifts, on a condition that LLVM folds
    once it knows the target. This changes what a program means on a big-endian
    target.
  }];
  // The LLVM dialect is used only where the input already uses it.
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

def EndianLowerTF : Pass<"endian-lower-tf"> {
  let summary = "Lower tf.Bitcast, tf.Pack and tf.Const to upstream dialects";
  let description = [{
    Lowers the operations, whose operands need static shapes, to the `tensor`,
    `arith` and `complex` dialects. The code has no cast between widths, so it
    gives the results of `endian-fold-constants` on every target.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect",
    "::mlir::complex::ComplexDialect",
    "::mlir::tensor::TensorDialect"
  ];
}

#endif // ENDIAN_TRANSFORMS_LOWERING_PASSES_TD
