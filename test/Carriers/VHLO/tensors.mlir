// TestDialects.so has a dialect with VHLO's names and wire layout, which
// declares nothing. Inputs/tensors.mlirbc is this file as stock MLIR 19 on
// x86-64 wrote it.

// DEFINE: %{write} = %load_dialects --strip-debuginfo --emit-bytecode < %s
// RUN: mlir-opt %load_dialects %S/Inputs/tensors.mlirbc 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: mlir-opt %{write} -o %t 2>&1 | count 0
// RUN: %if mlir-19 %{ cmp -i 15 %t %S/Inputs/tensors.mlirbc %}
// RUN: mlir-opt %load_dialects %t | FileCheck %s
// RUN: %if host-byteorder-big-endian %{ %stock-mlir-opt %load_dialects %S/Inputs/tensors.mlirbc | not FileCheck %s %}

// RUN: %hexdump < %t | FileCheck %s --check-prefix=LITTLE
// LITTLE: 0100000002000000
// RUN: mlir-opt --endian-bytecode-output=big %{write} | %hexdump | FileCheck %s --check-prefix=BIG
// BIG: 0000000100000002

module attributes {
  // CHECK: dense<[1, 2]> : tensor<2xi32>
  t.a = #vhlo.tensor_v1<dense<[1, 2]> : tensor<2xi32>>,
  // CHECK-SAME: dense<258> : tensor<9xi16>
  t.b = #vhlo.tensor_v1<dense<258> : tensor<9xi16>>,
  // CHECK-SAME: dense<[1.500000e+00, -2.000000e+00]> : tensor<2xbf16>
  t.c = #vhlo.tensor_v1<dense<[1.5, -2.0]> : tensor<2xbf16>>,
  // CHECK-SAME: dense<(1.500000e+00,-2.000000e+00)> : tensor<1xcomplex<f32>>
  t.d = #vhlo.tensor_v1<dense<(1.5, -2.0)> : tensor<1xcomplex<f32>>>,
  // CHECK-SAME: dense<[1.500000e+00, 2.000000e+00]> : tensor<2xf8E5M2>
  t.e = #vhlo.tensor_v1<dense<[1.5, 2.0]> : tensor<2xf8E5M2>>,
  // CHECK-SAME: dense<[3, 4]> : tensor<2xindex>
  t.f = #vhlo.tensor_v1<dense<[3, 4]> : tensor<2xindex>>,
  // CHECK-SAME: dense<[5, 4294967296]> : tensor<2xui64>
  t.g = #vhlo.tensor_v1<dense<[5, 4294967296]> : tensor<2xui64>>,
  // CHECK-SAME: dense<2.500000e-01> : tensor<1xf64>
  t.h = #vhlo.tensor_v1<dense<0.25> : tensor<1xf64>>
} {}
