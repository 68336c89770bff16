// Functions that share blobs are converted at once, on several threads. Blobs
// that come from bytecode are read-only.

// DEFINE: %{flags} = "--pass-pipeline=builtin.module(func.func(convert-arith-to-spirv,cse))"
// RUN: mlir-opt %{flags} %s | FileCheck %s
// RUN: %reference-mlir-opt --emit-bytecode %s -o %t.mlirbc
// RUN: mlir-opt %{flags} %t.mlirbc | FileCheck %s
// RUN: %if host-byteorder-big-endian %{ %stock-mlir-opt %{flags} %s | not FileCheck %s %}

// CHECK-COUNT-3: spirv.Constant dense<[5, 1065353216]>
// CHECK: spirv.Constant dense<[7.006490e-45, 1.000000e+00]>
// CHECK: "test.keep"() {a = dense_resource<w> : tensor<2xi32>}
// CHECK: w: "0x04000000050000000000803F"
#ints = dense_resource<w> : tensor<2xi32>
func.func @a() -> tensor<2xi32> {
  %0 = arith.constant #ints
  return %0 : tensor<2xi32>
}
func.func @b() -> tensor<2xi32> {
  %0 = arith.constant #ints
  return %0 : tensor<2xi32>
}
func.func @c() -> tensor<2xi32> {
  %0 = arith.constant #ints
  return %0 : tensor<2xi32>
}
func.func @d() -> tensor<2xf32> {
  %0 = arith.constant dense_resource<w> : tensor<2xf32>
  return %0 : tensor<2xf32>
}
"test.keep"() {a = #ints} : () -> ()
{-# dialect_resources: { builtin: { w: "0x04000000050000000000803F" } } #-}
