// REQUIRES: since-mlir-21

// RUN: %reference-mlir-opt --tosa-layerwise-constant-fold %s > %t.want
// RUN: mlir-opt --tosa-layerwise-constant-fold %s > %t
// RUN: diff %t.want %t
// RUN: FileCheck %s < %t
// RUN: %if host-byteorder-big-endian %{ %stock-mlir-opt --tosa-layerwise-constant-fold %s | not FileCheck %s %}

// CHECK{LITERAL}: dense<[[1, 3], [2, 258]]>
func.func @f() -> tensor<2x2xi16> {
  %0 = "tosa.const"() <{values = dense_resource<w> : tensor<2x2xi16>}> : () -> tensor<2x2xi16>
  %1 = tosa.transpose %0 {perms = array<i32: 1, 0>} : (tensor<2x2xi16>) -> tensor<2x2xi16>
  return %1 : tensor<2x2xi16>
}
{-# dialect_resources: { builtin: { w: "0x020000000100020003000201" } } #-}
