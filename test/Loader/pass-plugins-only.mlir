// The tool has no --load-dialect-plugin, and makes its context first.

// RUN: pass-plugins-only %s | FileCheck %s
// RUN: %reference-mlir-opt --emit-bytecode %s | pass-plugins-only | FileCheck %s
// RUN: %if host-byteorder-big-endian %{ %stock-pass-plugins-only %s | not FileCheck %s %}

// RUN: env MLIR_ENDIAN_KEEP_CODE=1 not pass-plugins-only %s 2>&1 | FileCheck %s --check-prefix=STOPS
// STOPS: error: this tool has no --load-dialect-plugin option, {{.*}}link it with the MLIREndian library

// CHECK: {{^}}5, 6{{$}}
// CHECK-NEXT: {{^}}1, 2{{$}}
// CHECK-NEXT: {{^}}3, 4{{$}}
module attributes {t.a = [
  dense_resource<w> : tensor<2xi32>,
  dense<"0x010000020000"> : tensor<2xi24>,
  dense<[3, 4]> : tensor<2xi32>
]} {}
{-# dialect_resources: { builtin: { w: "0x040000000500000006000000" } } #-}
