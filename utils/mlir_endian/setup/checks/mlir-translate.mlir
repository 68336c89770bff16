// It exports a blob correctly.
// REQUIRES: translator
// RUN: mlir-translate --mlir-to-llvmir %s | FileCheck %s

// CHECK: [i32 5, i32 6]
llvm.mlir.global constant @g(dense_resource<w> : tensor<2xi32>) : !llvm.array<2 x i32>

{-# dialect_resources: { builtin: { w: "0x040000000500000006000000" } } #-}
