// A blob, a wide hex literal and bytecode keep their values.
// RUN: mlir-opt --convert-arith-to-spirv %s | FileCheck %s
// RUN: mlir-opt --convert-arith-to-spirv --emit-bytecode %s -o %t
// RUN: mlir-opt %t | FileCheck %s
// RUN: od -An -v -tx1 %t | FileCheck %s --check-prefix=BYTES

// CHECK: dense<[1, 2, 3]>
// CHECK: dense<[5, 6]>
// BYTES: 05{{[[:space:]]+00[[:space:]]+00[[:space:]]+00[[:space:]]+}}06{{[[:space:]]+}}00
func.func @f() -> tensor<2xi32> attributes {
    hex = dense<"0x010000020000030000"> : tensor<3xi24>} {
  %0 = arith.constant dense_resource<w> : tensor<2xi32>
  return %0 : tensor<2xi32>
}

{-# dialect_resources: { builtin: { w: "0x040000000500000006000000" } } #-}
