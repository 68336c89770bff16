// It runs code that reads a blob correctly.
// REQUIRES: runner
// RUN: %runner %s | FileCheck %s --match-full-lines

// CHECK: 5
llvm.mlir.global constant @g(dense_resource<w> : tensor<2xi32>) : !llvm.array<2 x i32>
llvm.func @main() -> i32 {
  %p = llvm.mlir.addressof @g : !llvm.ptr
  %v = llvm.load %p : !llvm.ptr -> i32
  llvm.return %v : i32
}

{-# dialect_resources: { builtin: { w: "0x040000000500000006000000" } } #-}
