// RUN: %reference-mlir-opt %s > %t.want
// RUN: mlir-opt %s > %t
// RUN: diff %t.want %t
// RUN: FileCheck %s < %t
// RUN: %if host-byteorder-big-endian %{ %stock-mlir-opt %s | not FileCheck %s %}

// CHECK: case.f80 = dense<[1.000000e+00, 2.000000e+00]>
// CHECK: case.i128 = dense<[1, 2]>
// CHECK: case.i24 = dense<[1, 2, 3]>
// CHECK: case.tf32 = dense<[1.000000e+00, 2.500000e+00]>
module attributes {
  case.i24 = dense<"0x010000020000030000"> : tensor<3xi24>,
  case.i128 = dense<"0x0100000000000000000000000000000002000000000000000000000000000000"> : tensor<2xi128>,
  case.f80 = dense<"0x0000000000000080FF3F00000000000000800040"> : tensor<2xf80>,
  case.tf32 = dense<[1.0, 2.5]> : tensor<2xtf32>
} {}
