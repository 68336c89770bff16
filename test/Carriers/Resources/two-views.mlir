// RUN: %reference-mlir-opt --convert-arith-to-spirv %s > %t.want
// RUN: mlir-opt --convert-arith-to-spirv %s > %t
// RUN: diff %t.want %t
// RUN: FileCheck %s < %t
// RUN: %if host-byteorder-big-endian %{ %stock-mlir-opt --convert-arith-to-spirv %s | not FileCheck %s %}

// CHECK: spirv.Constant dense<[5, 6]>
// CHECK: spirv.Constant dense<[5, 0, 6, 0]>
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Shader, Int16], []>, #spirv.resource_limits<>>} {
func.func @f() -> (tensor<2xi32>, tensor<4xi16>) {
  %0 = arith.constant dense_resource<w> : tensor<2xi32>
  %1 = arith.constant dense_resource<w> : tensor<4xi16>
  return %0, %1 : tensor<2xi32>, tensor<4xi16>
}
}
{-# dialect_resources: { builtin: {
  w: "0x040000000500000006000000"
} } #-}
