// RUN: %reference-mlir-opt --canonicalize %s > %t.want
// RUN: mlir-opt --canonicalize %s > %t
// RUN: diff %t.want %t
// RUN: FileCheck %s < %t
// RUN: %if host-byteorder-big-endian %{ not --crash %stock-mlir-opt %s %}

// CHECK: dense<5> : tensor<100000xi32>
func.func @f() -> tensor<100000xi32> {
  %0 = arith.constant dense<"0x05000000"> : tensor<100000xi32>
  return %0 : tensor<100000xi32>
}
