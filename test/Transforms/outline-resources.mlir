// RUN: mlir-opt --allow-unregistered-dialect %s --pass-pipeline='builtin.module(endian-outline-resources{min-bytes=4})' | FileCheck %s
// RUN: mlir-opt --allow-unregistered-dialect %s --pass-pipeline='builtin.module(endian-outline-resources)' | FileCheck %s --check-prefix=DEFAULT
// DEFAULT-NOT: dense_resource<constant_1

// CHECK: dense_resource<constant_0> : tensor<1xi8>
%taken = arith.constant dense_resource<constant_0> : tensor<1xi8>
// CHECK-NEXT: dense_resource<constant_0_1> : tensor<2xi16>
%large = arith.constant dense<[1, 2]> : tensor<2xi16>
// CHECK-NEXT: <{v = [dense_resource<constant_0_1> : tensor<2xi16>]}>
"t.equal"() <{v = [dense<[1, 2]> : tensor<2xi16>]}> : () -> ()
// CHECK-NEXT: dense_resource<constant_1> : tensor<4xi1>
%bools = arith.constant #endian.dense<"0x0D"> : tensor<4xi1>
// CHECK-NEXT: dense<[1, 2, 3]> : tensor<3xi8>
%small = arith.constant dense<[1, 2, 3]> : tensor<3xi8>
// CHECK-NEXT: dense<7> : tensor<1000000000x1000000000xi32>
%vast = arith.constant dense<7> : tensor<1000000000x1000000000xi32>

// CHECK:      constant_0: "0x0100000009",
// CHECK-NEXT: constant_0_1: "0x0200000001000200",
// CHECK-NEXT: constant_1: "0x0100000001000101"
{-# dialect_resources: { builtin: { constant_0: "0x0100000009" } } #-}
