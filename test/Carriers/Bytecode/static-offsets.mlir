// RUN: %reference-mlir-opt --emit-bytecode %s -o %t.want
// RUN: mlir-opt --emit-bytecode %s -o %t
// RUN: cmp %t.want %t
// RUN: mlir-opt %t.want | FileCheck %s
// RUN: %if host-byteorder-big-endian %{ %stock-mlir-opt --emit-bytecode %s -o %t.stock && not cmp %t.want %t.stock %}

// CHECK: tensor.extract_slice %arg0[1] [4] [1]
func.func @f(%t: tensor<8xf32>) -> tensor<4xf32> {
  %0 = tensor.extract_slice %t[1] [4] [1] : tensor<8xf32> to tensor<4xf32>
  return %0 : tensor<4xf32>
}
