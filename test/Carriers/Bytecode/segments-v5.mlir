// RUN: %reference-mlir-opt --emit-bytecode --emit-bytecode-version=5 %s -o %t.want
// RUN: mlir-opt --emit-bytecode --emit-bytecode-version=5 %s -o %t
// RUN: cmp %t.want %t
// RUN: mlir-opt %t.want | FileCheck %s
// RUN: %if host-byteorder-big-endian %{ %stock-mlir-opt --emit-bytecode --emit-bytecode-version=5 %s -o %t.stock && not cmp %t.want %t.stock %}

// CHECK: memref.alloc(%arg0) : memref<?xf32>
func.func @f(%n: index) -> memref<?xf32> {
  %0 = memref.alloc(%n) : memref<?xf32>
  return %0 : memref<?xf32>
}
