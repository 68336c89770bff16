// RUN: %reference-mlir-opt --convert-arith-to-spirv %s > %t.want
// RUN: mlir-opt --convert-arith-to-spirv %s > %t
// RUN: diff %t.want %t
// RUN: FileCheck %s < %t
// RUN: %if host-byteorder-big-endian %{ %stock-mlir-opt --convert-arith-to-spirv %s | not FileCheck %s %}

// CHECK: spirv.Constant dense<[5, 6, 7]>
func.func @f() -> tensor<3xi32> {
  %0 = arith.constant dense_resource<w> : tensor<3xi32>
  return %0 : tensor<3xi32>
}
{-# dialect_resources: { builtin: {
  w: "0x04000000050000000600000007000000"
} } #-}
