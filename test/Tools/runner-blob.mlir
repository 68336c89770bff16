// RUN: %reference-mlir-cpu-runner -e main --entry-point-result=i32 %s > %t.want
// RUN: mlir-cpu-runner -e main --entry-point-result=i32 %s > %t
// RUN: diff %t.want %t
// RUN: FileCheck %s < %t
// RUN: %if host-byteorder-big-endian %{ %stock-mlir-cpu-runner -e main --entry-point-result=i32 %s | not FileCheck %s %}

// CHECK: {{^}}5{{$}}
llvm.mlir.global internal constant @g(dense_resource<w> : tensor<2xi32>) : !llvm.array<2 x i32>
llvm.func @main() -> i32 {
  %p = llvm.mlir.addressof @g : !llvm.ptr
  %v = llvm.load %p : !llvm.ptr -> i32
  llvm.return %v : i32
}
{-# dialect_resources: { builtin: {
  w: "0x040000000500000006000000"
} } #-}
