// RUN: to-spirv %s | FileCheck %s

// CHECK: spirv.Constant dense<[5, 6]>
func.func @weights() -> tensor<2xi32> {
  %0 = arith.constant dense_resource<weights> : tensor<2xi32>
  return %0 : tensor<2xi32>
}

{-#
  dialect_resources: { builtin: { weights: "0x040000000500000006000000" } }
#-}
