// The test dialect stores this element type as a host's int32_t, and declares
// nothing.
// REQUIRES: since-mlir-23

// RUN: %reference-mlir-opt --emit-bytecode %s -o %t.want
// RUN: mlir-opt --emit-bytecode %s -o %t 2>&1 | count 0
// RUN: cmp %t.want %t
// RUN: mlir-opt %t.want | FileCheck %s
// RUN: %if host-byteorder-big-endian %{ %stock-mlir-opt %t.want | not FileCheck %s %}
// RUN: mlir-opt --emit-bytecode --endian-bytecode-output=big %s | %hexdump | grep 0000000100000102

// RUN: mlir-opt %s --pass-pipeline='builtin.module(endian-from-builtin,endian-outline-resources{min-bytes=1})' \
// RUN:   | FileCheck %s

// CHECK: [1 : i32, 258 : i32]
module attributes {t.a = dense<tensor<2x!test.dense_element> : [1 : i32, 258 : i32]>} {}
