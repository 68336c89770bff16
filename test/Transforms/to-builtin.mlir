// RUN: mlir-opt --allow-unregistered-dialect --verify-diagnostics %s --pass-pipeline='builtin.module(endian-to-builtin)' | FileCheck %s --implicit-check-not=endian

// CHECK: module attributes {t.top = dense<258> : tensor<i16>}
module attributes {t.top = #endian.dense<"0x0201"> : tensor<i16>} {
  // CHECK: "t.unregistered"() <{v = dense<[1, 2]> : tensor<2xi8>}> {v = dense<[3, 4]> : tensor<2xi8>}
  "t.unregistered"() <{v = #endian.dense<"0x0102"> : tensor<2xi8>}> {v = #endian.dense<"0x0304"> : tensor<2xi8>} : () -> ()
  // CHECK: {v = [{w = [dense<1.000000e+00> : tensor<f32>]}]}
  "t.nested"() {v = [{w = [#endian.dense<big "0x3F800000"> : tensor<f32>]}]} : () -> ()
  // CHECK: memref.global @global : memref<2xi16> = dense<[1, 2]>
  memref.global @global : memref<2xi16> = #endian.dense<"0x01000200">
  // CHECK: func.func @f(%{{.*}}: i32 {t.arg = dense<true> : tensor<100xi1>})
  func.func @f(%x: i32 {t.arg = #endian.dense<"0xFF"> : tensor<100xi1>}) {
    // CHECK: arith.constant dense<7> : tensor<1000000000x1000000000xi32>
    %0 = arith.constant #endian.dense<"0x07000000"> : tensor<1000000000x1000000000xi32>
    // CHECK: arith.constant dense<> : tensor<0xf32>
    %1 = arith.constant #endian.dense<"0x"> : tensor<0xf32>
    // CHECK: arith.constant #endian.dense<"0x"> : tensor<2xi0>
    // expected-warning @+1 {{a constant of 'tensor<2xi0>' is not made builtin}}
    %2 = arith.constant #endian.dense<"0x"> : tensor<2xi0>
    return
  }
}
