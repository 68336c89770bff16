// RUN: %reference-mlir-opt --emit-bytecode %s -o %t.want
// RUN: mlir-opt --emit-bytecode %s -o %t
// RUN: cmp %t.want %t
// RUN: mlir-opt %t.want | FileCheck %s
// RUN: %if host-byteorder-big-endian %{ %stock-mlir-opt --emit-bytecode %s -o %t.stock && not cmp %t.want %t.stock %}

// CHECK: test.a = dense<[5, 6, 7]>
// CHECK: test.b = array<i16: 5, 6>
// CHECK: w: "0x040000000500000006000000"
module attributes {test.a = dense<[5, 6, 7]> : tensor<3xi32>, test.b = array<i16: 5, 6>, test.c = dense_resource<w> : tensor<2xi32>, test.d = 70000 : i32, test.e = 1.5 : f64, test.f = 36893488147419103237 : i128, test.g = dense<["ab", "c"]> : tensor<2x!llvm.ptr>, test.h = 1.5 : f80} {}
{-# dialect_resources: { builtin: {
  w: "0x040000000500000006000000"
} } #-}
