// RUN: %reference-mlir-opt --canonicalize %s > %t.want
// RUN: mlir-opt --canonicalize %s > %t
// RUN: diff %t.want %t
// RUN: FileCheck %s < %t
// RUN: %if host-byteorder-big-endian && mlir-19 %{ %stock-mlir-opt --canonicalize %s | not FileCheck %s %}

// CHECK: dense<[1.000000e+00, 2.000000e+00]> : tensor<2xtf32>
func.func @f() -> tensor<2xtf32> {
  %0 = arith.constant dense<[1, 2]> : tensor<2xi32>
  %1 = arith.sitofp %0 : tensor<2xi32> to tensor<2xtf32>
  return %1 : tensor<2xtf32>
}
