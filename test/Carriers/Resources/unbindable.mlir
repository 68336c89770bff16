// Two views that can be neither replaced nor parsed again cannot both be right.

// RUN: mlir-opt %s --cse --endian-blob-input=%other_order --endian-blob-output=%other_order \
// RUN:   2>&1 | FileCheck %s

// CHECK: unbindable.mlir:[[@LINE+4]]:1: warning: resource 'w' has a second width in an attribute that cannot be rebuilt
// CHECK: distinct[0]<dense_resource<w> : tensor<2xi32>>
// CHECK: w: "0x080000000102030405060708"
"test.a"() {a = distinct[0]<dense_resource<w> : tensor<2xi32>>} : () -> ()
"test.a"() {a = distinct[1]<dense_resource<w> : tensor<4xi16>>} : () -> ()
{-# dialect_resources: { builtin: { w: "0x080000000102030405060708" } } #-}
