// RUN: mlir-opt --allow-unregistered-dialect --split-input-file --verify-diagnostics %s --pass-pipeline='builtin.module(endian-inline-resources)' | FileCheck %s --implicit-check-not=0x0

// CHECK: "t.op"() <{v = [dense<[1, 2]> : tensor<2xi16>]}> {bools = dense<[true, false, true]> : tensor<3xi1>}
"t.op"() <{v = [dense_resource<words> : tensor<2xi16>]}> {bools = dense_resource<bools> : tensor<3xi1>} : () -> ()
// CHECK: arith.constant dense<[-1, 2]> : tensor<2xi4>
%0 = arith.constant dense_resource<nibbles> : tensor<2xi4>

{-# dialect_resources: { builtin: {
  words: "0x0200000001000200", bools: "0x01000000010001", nibbles: "0x01000000FF02"
} } #-}

// -----

// CHECK: arith.constant dense<[1, 2]> : tensor<2xi16>
%0 = arith.constant dense_resource<shared> : tensor<2xi16>
// CHECK: arith.constant dense<131073> : tensor<i32>
%1 = arith.constant dense_resource<shared> : tensor<i32>

{-# dialect_resources: { builtin: { shared: "0x0400000001000200" } } #-}

// -----

// CHECK: dense_resource<__elided__>
// expected-warning @+1 {{resource '__elided__' has no data, so it is not inlined}}
%0 = arith.constant dense_resource<__elided__> : tensor<2xi16>

// -----

// expected-error @+1 {{resource 'short' has 4 bytes, but 'tensor<3xi16>' needs 6}}
%0 = arith.constant dense_resource<short> : tensor<3xi16>

{-# dialect_resources: { builtin: { short: "0x0200000001000200" } } #-}
