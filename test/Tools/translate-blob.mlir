// RUN: %reference-mlir-translate --mlir-to-llvmir %s > %t.want
// RUN: mlir-translate --mlir-to-llvmir %s > %t
// RUN: diff %t.want %t
// RUN: FileCheck %s < %t
// RUN: %if host-byteorder-big-endian %{ %stock-mlir-translate --mlir-to-llvmir %s | not FileCheck %s %}

// CHECK: [float 1.500000e+00, float -2.000000e+00, float 8.000000e+00]
llvm.mlir.global constant @gain(dense_resource<w> : tensor<3xf32>) : !llvm.array<3 x f32>
{-# dialect_resources: { builtin: {
  w: "0x040000000000C03F000000C000000041"
} } #-}
