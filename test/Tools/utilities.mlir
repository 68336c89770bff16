// These tools load no plugin either.

// RUN: mlir-query %s -c 'm isConstantOp()' --allow-unregistered-dialect | FileCheck %s --check-prefix=QUERY
// QUERY: 1 match

// RUN: mlir-reduce %s -o - | FileCheck %s
// RUN: %if host-byteorder-big-endian %{ %stock-mlir-reduce %s -o - | not FileCheck %s %}
// RUN: mlir-lsp-server --help | grep lit-test

// CHECK: dense<[1, 2]>
func.func @f() -> tensor<2xi24> {
  %0 = arith.constant dense<"0x010000020000"> : tensor<2xi24>
  return %0 : tensor<2xi24>
}
