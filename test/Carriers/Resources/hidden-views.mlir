// Each attribute gets the blob at its own width, however it is wrapped, and the
// IR is otherwise as it was.

// DEFINE: %{flags} = %load_dialects %s --allow-unregistered-dialect --split-input-file \
// DEFINE:   "--pass-pipeline=builtin.module(sample-read)"
// RUN: mlir-opt --endian-blob-memory=host %{flags} -o %t 2>&1 | FileCheck %s --implicit-check-not=warning --match-full-lines
// RUN: %stock-mlir-opt %{flags} -o %t.stock > %t.read
// RUN: diff %t.stock %t
// RUN: %if host-byteorder-big-endian %{ not FileCheck %s --match-full-lines < %t.read %}

// RUN: mlir-opt --endian-blob-memory=host %{flags} --endian-blob-input=big --endian-blob-output=big -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=BIG --implicit-check-not=warning --match-full-lines
// RUN: diff %t.stock %t

// A property and a discardable attribute have the same name.
// CHECK: read 4030201
// CHECK-NEXT: read 201
// BIG: read 1020304
// BIG-NEXT: read 102
"t.a"() {sample.read = dense_resource<w> : tensor<2xi32>} : () -> ()
"t.b"() <{k = 1}> {k = 2, sample.read = dense_resource<w> : tensor<4xi16>} : () -> ()
{-# dialect_resources: { builtin: { w: "0x080000000102030405060708" } } #-}

// -----

// The hidden view is beside an attribute whose identity must hold.
// CHECK-NEXT: read 4030201
// CHECK-NEXT: read 201
"t.a"() {sample.read = dense_resource<w> : tensor<2xi32>, b = distinct[0]<>} : () -> ()
"t.b"() {sample.read = #sample.box<[distinct[0]<>, dense_resource<w> : tensor<4xi16>]>} : () -> ()
{-# dialect_resources: { builtin: { w: "0x080000000102030405060708" } } #-}

// -----

// Both are hidden, and only the first could be parsed again.
// CHECK-NEXT: read 4030201
// CHECK-NEXT: read 201
// CHECK-NEXT: read 4030201
"t.a"() {sample.read = #sample.box<dense_resource<w> : tensor<2xi32>>} : () -> ()
"t.b"() {sample.read = distinct[0]<dense_resource<w> : tensor<4xi16>>} : () -> ()
"t.c"() {sample.read = #sample.box<[dense_resource<w> : tensor<2xi32>]>} : () -> ()
{-# dialect_resources: { builtin: { w: "0x080000000102030405060708" } } #-}

// -----

// A dialect declares two widths in one attribute, and its own element type.
// CHECK-NEXT: read 201
// CHECK-NEXT: read 4030201
// CHECK-NEXT: read B0A
"t.a"() {sample.read = #sample.pair<w, w>} : () -> ()
"t.b"() {sample.read = dense_resource<f> : tensor<2x!sample.fixed>} : () -> ()
{-# dialect_resources: { builtin: { w: "0x080000000102030405060708", f: "0x020000000A0B0C0D" } } #-}
