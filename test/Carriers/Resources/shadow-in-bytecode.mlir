// Bytecode stores #gpu.object as text, and meets its view of `b` before the
// plain one, which has another width. The plain one must still get its blob.

// RUN: %reference-mlir-opt --emit-bytecode %s -o %t.want
// RUN: mlir-opt --emit-bytecode %s -o %t
// RUN: cmp %t.want %t
// RUN: mlir-opt --endian-blob-input=big --endian-blob-output=big --emit-bytecode %s -o %t
// RUN: cmp %t.want %t
// RUN: mlir-opt %t | FileCheck %s

// CHECK: t.b = dense_resource<b>
module attributes {t.a = dense_resource<a> : tensor<2xi32>} {
  module { module attributes {t.b = dense_resource<b> : tensor<2xi32>} {} }
  module attributes {t.c = #gpu.object<#nvvm.target, properties = {x = dense_resource<b> : tensor<4xi16>}, "">} {}
}
{-# dialect_resources: { builtin: {
  a: "0x040000000100000002000000",
  b: "0x040000000500000006000000"
} } #-}
