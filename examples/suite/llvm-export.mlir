// Stock MLIR on s390x exports these floats with their bytes reversed.

// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// CHECK: [float 1.500000e+00, float -2.000000e+00]
llvm.mlir.global constant @gain(dense_resource<gain> : tensor<2xf32>) : !llvm.array<2 x f32>
{-# dialect_resources: { builtin: { gain: "0x040000000000C03F000000C0" } } #-}
