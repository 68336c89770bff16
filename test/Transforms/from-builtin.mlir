// RUN: mlir-opt --allow-unregistered-dialect %s --pass-pipeline='builtin.module(endian-from-builtin)' 2>&1 | FileCheck %s --implicit-check-not=error

// CHECK: "t.op"() <{v = [#endian.dense<"0x01000200"> : tensor<2xi16>]}>
"t.op"() <{v = [dense<[1, 2]> : tensor<2xi16>]}> : () -> ()
// CHECK: #endian.dense<"0x07000000"> : tensor<1000000000x1000000000xi32>
"t.vast"() {v = dense<7> : tensor<1000000000x1000000000xi32>} : () -> ()
// CHECK: {a = #endian.dense<"0x"> : tensor<0xi32>, b = #endian.dense<"0xFF"> : tensor<i1>}
"t.edges"() {a = dense<> : tensor<0xi32>, b = dense<true> : tensor<i1>} : () -> ()

// CHECK: {a = sparse<1, 5> : tensor<4xi32>, b = dense<"text"> : tensor<!t.string>, c = array<i32: 1>}
"t.other_kinds"() {a = sparse<[[1]], [5]> : tensor<4xi32>, b = dense<"text"> : tensor<!t.string>, c = array<i32: 1>} : () -> ()

// The strides can only be builtin, which does not hold back their neighbour.
// CHECK: linalg.conv_1d_nwc_wcf {dilations = dense<1> : tensor<1xi64>, strides = dense<1> : tensor<1xi64>, t.free = #endian.dense<"0x01"> : tensor<i8>}
func.func @restricted(%x: memref<1x1x1xf32>) {
  linalg.conv_1d_nwc_wcf {dilations = dense<1> : tensor<1xi64>, strides = dense<1> : tensor<1xi64>, t.free = dense<1> : tensor<i8>}
      ins(%x, %x : memref<1x1x1xf32>, memref<1x1x1xf32>) outs(%x : memref<1x1x1xf32>)
  return
}
