// RUN: %reference-mlir-opt --convert-arith-to-spirv --log-actions-to=/dev/null %s > %t.want
// RUN: mlir-opt --convert-arith-to-spirv --log-actions-to=/dev/null %s > %t
// RUN: diff %t.want %t
// RUN: FileCheck %s < %t
// RUN: %if host-byteorder-big-endian %{ %stock-mlir-opt --convert-arith-to-spirv --log-actions-to=/dev/null %s | not FileCheck %s %}

// CHECK: spirv.Constant dense<[5, 6]>
func.func @f() -> tensor<2xi32> {
  %0 = arith.constant dense_resource<w> : tensor<2xi32>
  return %0 : tensor<2xi32>
}
{-# dialect_resources: { builtin: { w: "0x040000000500000006000000" } } #-}
