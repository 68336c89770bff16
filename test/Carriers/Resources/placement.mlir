// Wherever an attribute sits, and however many widths its blob has, text and
// bytecode come out as they went in. Stock passes this too, by converting
// nothing; test/Unit/Hooks/ResourcesTest.cpp reads the values.

// DEFINE: %{flags} = --allow-unregistered-dialect --split-input-file --cse --mlir-print-debuginfo %s
// RUN: %reference-mlir-opt %{flags} > %t.want
// RUN: mlir-opt %{flags} > %t 2>&1
// RUN: diff %t.want %t
// RUN: FileCheck %s < %t
// RUN: %reference-mlir-opt %{flags} --emit-bytecode -o %t.want
// RUN: mlir-opt %{flags} --emit-bytecode -o %t
// RUN: cmp %t.want %t

// CHECK: first: "0x020000000102"
// CHECK-NEXT: w: "0x080000000102030405060708"
"t.first"() {a = dense_resource<first> : tensor<1xi16>} : () -> ()
"t.nested"() {a = [{b = dense_resource<w> : tensor<2xi32>}]} : () -> ()
"t.property"() <{a = dense_resource<w> : tensor<4xi16>}> : () -> ()
"t.encoding"() : () -> tensor<1xf32, dense_resource<w> : tensor<1xcomplex<f32>>>
"t.location"() : () -> () loc(fused<dense_resource<w> : tensor<1xf64>>["x"])
"t.bytes"() {a = dense_resource<w> : tensor<8xi8>} : () -> ()
{-# dialect_resources: { builtin: {
  first: "0x020000000102",
  w: "0x080000000102030405060708",
  unused: "0x0400000001020304"
} } #-}

// -----

// The same key means another blob here, and comes before its uses.
// CHECK: w: "0x040000000A0B0C0D0E0F"
{-# dialect_resources: { builtin: { w: "0x040000000A0B0C0D0E0F" } } #-}
"t.wide"() {a = dense_resource<w> : tensor<2xi24>} : () -> ()
"t.hidden"() {a = #dlti.dl_entry<"k", dense_resource<w> : tensor<3xi16>>} : () -> ()
"t.no_data"() {a = dense_resource<absent> : tensor<2xi32>} : () -> ()
