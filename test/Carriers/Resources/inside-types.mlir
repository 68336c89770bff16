// The type of an attribute may view a blob, in its encoding. That view is
// converted like any other, and stays equal to the one in an operation's type.

// DEFINE: %{flags} = %load_dialects %s --allow-unregistered-dialect --split-input-file \
// DEFINE:   "--pass-pipeline=builtin.module(sample-read)"
// RUN: mlir-opt --endian-blob-memory=host %{flags} -o %t 2>&1 | FileCheck %s --implicit-check-not=warning --match-full-lines
// RUN: FileCheck %s --check-prefix=IR < %t

// RUN: mlir-opt --endian-blob-memory=host %{flags} --endian-blob-input=big --endian-blob-output=big -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=BIG --implicit-check-not=warning --match-full-lines
// RUN: FileCheck %s --check-prefix=IR < %t

// The only view.
// CHECK: read 201
// BIG: read 102
"t.a"() {sample.read = dense<[1, 2]> : tensor<2xi8, dense_resource<w> : tensor<4xi16>>} : () -> ()
{-# dialect_resources: { builtin: { w: "0x080000000102030405060708" } } #-}

// -----

// A second width, in each kind of attribute that has a type.
// CHECK-NEXT: read 4030201
// CHECK-COUNT-8: read 201
// BIG-NEXT: read 1020304
// BIG-COUNT-8: read 102
#w = dense_resource<w> : tensor<4xi16>
"t.a"() {sample.read = dense_resource<w> : tensor<2xi32>} : () -> ()
%0 = arith.constant {sample.read = dense<[1, 2]> : tensor<2xi32, #w>} dense<[1, 2]> : tensor<2xi32, #w>
%1 = arith.constant {sample.read = dense<true> : tensor<9xi1, #w>} dense<true> : tensor<9xi1, #w>
%2 = arith.constant sparse<[[0]], [1]> : tensor<2xi32, #w>
%3 = arith.constant #endian.dense<"0x0100000002000000"> : tensor<2xi32, #w>
%4 = arith.constant dense<1> : tensor<2xi32, [distinct[0]<>, #w]>
"t.b"() {sample.read = [
  dense<["a", "b"]> : tensor<2x!t.string, #w>,
  "text" : tensor<2xi32, #w>,
  sparse<[[0]], [1]> : tensor<2xi32, #w>,
  #endian.dense<"0x0100000002000000"> : tensor<2xi32, #w>,
  dense<1> : tensor<1xi8, dense<1> : tensor<1xi8, #w>>,
  #sample.box<dense<1> : tensor<1xi8, #w>>
]} : () -> ()
{-# dialect_resources: { builtin: { w: "0x080000000102030405060708" } } #-}

// IR: w: "0x080000000102030405060708"
// IR: arith.constant {{.*}} dense<[1, 2]> : tensor<2xi32, dense_resource<w> : tensor<4xi16>>
// IR: dense<["a", "b"]> : tensor<2x!t.string, dense_resource<w> : tensor<4xi16>>, "text" : tensor<2xi32, dense_resource<w> : tensor<4xi16>>
// IR: w: "0x080000000102030405060708"
