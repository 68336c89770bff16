// RUN: %reference-mlir-opt --emit-bytecode %s -o %t.want
// RUN: mlir-opt --emit-bytecode %s -o %t
// RUN: cmp %t.want %t
// RUN: mlir-translate --mlir-to-llvmir %t.want | FileCheck %s
// RUN: %if host-byteorder-big-endian %{ %stock-mlir-translate --mlir-to-llvmir %t.want | not FileCheck %s %}

// CHECK: [i32 5, i32 6]
llvm.mlir.global constant @k(dense_resource<w> : tensor<2xi32>) : !llvm.array<2 x i32>
{-# dialect_resources: { builtin: {
  w: "0x040000000500000006000000"
} } #-}
