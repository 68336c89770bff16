// MLIR 22 spells this operation differently.
// REQUIRES: mlir-19
// RUN: %reference-mlir-opt --canonicalize %s > %t.want
// RUN: mlir-opt --canonicalize %s > %t
// RUN: diff %t.want %t
// RUN: FileCheck %s < %t
// RUN: %if host-byteorder-big-endian %{ %stock-mlir-opt --canonicalize %s | not FileCheck %s %}

// CHECK: dense<[5, 6, 7]> : tensor<3xi48>
func.func @f() -> tensor<3xi48> {
  %0 = "tosa.const"() {value = dense<"0x050000000000060000000000070000000000"> : tensor<3xi48>} : () -> tensor<3xi48>
  return %0 : tensor<3xi48>
}
