// RUN: mlir-opt --allow-unregistered-dialect %s | mlir-opt --allow-unregistered-dialect | FileCheck %s

// CHECK: #endian.dense<"0x0100FEFF"> : tensor<2xi16>
"t.default"() {v = #endian.dense<"0x0100feFF"> : tensor<2xi16>} : () -> ()
// CHECK-NEXT: #endian.dense<"0x01000200"> : vector<2xi16>
"t.little"() {v = #endian.dense<little "0x01000200"> : vector<2xi16>} : () -> ()
// CHECK-NEXT: #endian.dense<"0x030201060504"> : memref<2xi24>
"t.big"() {v = #endian.dense<big "0x010203040506"> : memref<2xi24>} : () -> ()
// CHECK-NEXT: #endian.dense<"0x0A090807060504030201"> : tensor<f80>
"t.big_wide"() {v = #endian.dense<big "0x0102030405060708090A"> : tensor<f80>} : () -> ()
// CHECK-NEXT: #endian.dense<"0x0000803F00000040"> : tensor<complex<f32>>
"t.big_complex"() {v = #endian.dense<big "0x3F80000040000000"> : tensor<complex<f32>>} : () -> ()
// CHECK-NEXT: #endian.dense<"0x3501"> : tensor<9xi1>
"t.big_bits"() {v = #endian.dense<big "0x3501"> : tensor<9xi1>} : () -> ()
// CHECK-NEXT: #endian.dense<"0x0100807F00000080"> : tensor<2xf32>
"t.nan_and_zero"() {v = #endian.dense<big "0x7F80000180000000"> : tensor<2xf32>} : () -> ()

// CHECK-NEXT: #endian.dense<"0x0700"> : tensor<3xi16>
"t.repeated"() {v = #endian.dense<"0x070007000700"> : tensor<3xi16>} : () -> ()
// CHECK-NEXT: #endian.dense<"0x07000000"> : tensor<1000000000x1000000000xi32>
"t.vast"() {v = #endian.dense<big "0x00000007"> : tensor<1000000000x1000000000xi32>} : () -> ()
// CHECK-NEXT: #endian.dense<"0xFF"> : tensor<11xi1>
"t.all_true"() {v = #endian.dense<"0xFF07"> : tensor<11xi1>} : () -> ()
// CHECK-NEXT: #endian.dense<"0x05"> : tensor<3xi1>
"t.spare_bits"() {v = #endian.dense<"0xFD"> : tensor<3xi1>} : () -> ()
// CHECK-NEXT: #endian.dense<"0xFF0F0100"> : tensor<2xi12>
"t.padding"() {v = #endian.dense<"0xFFFF01F0"> : tensor<2xi12>} : () -> ()
// CHECK-NEXT: #endian.dense<"0x00FC0100"> : tensor<tf32>
"t.tf32"() {v = #endian.dense<big "0x8001FC00"> : tensor<tf32>} : () -> ()
// CHECK-NEXT: #endian.dense<"0x"> : tensor<4x0xf32>
"t.empty"() {v = #endian.dense<"0x"> : tensor<4x0xf32>} : () -> ()
// CHECK-NEXT: #endian.dense<"0x"> : tensor<3xi0>
"t.no_bits"() {v = #endian.dense<"0x"> : tensor<3xi0>} : () -> ()

// CHECK-NEXT: #endian.dense<"0x0201"> : tensor<i16>
"t.spacing"() {v = #endian.dense<  big
    "0x0102" // a comment
  > : tensor<i16>} : () -> ()
// CHECK-NEXT: #endian.dense<"0x0201"> : tensor<i16>
"t.verbose"() {v = #endian<dense<big "0x0102">> : tensor<i16>} : () -> ()
// CHECK-NEXT: arith.constant #endian.dense<"0x0102"> : tensor<2xi8>
%0 = arith.constant #endian.dense<"0x0102"> : tensor<2xi8>
