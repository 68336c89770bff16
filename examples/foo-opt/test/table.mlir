// RUN: foo-compile %s | FileCheck %s
// RUN: foo-opt --emit-bytecode %s | foo-compile | FileCheck %s

// Inputs/table.mlirbc is this file as foo-opt wrote it on x86-64.
// RUN: foo-compile %S/Inputs/table.mlirbc | FileCheck %s

// 200 doubled carries into the next byte.
// CHECK: #foo.table<tensor<2xi32>, "0x0A00000090010000">
module attributes {foo.weights = #foo.table<tensor<2xi32>, "0x05000000C8000000">} {}
