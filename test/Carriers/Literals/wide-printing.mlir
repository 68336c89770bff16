// RUN: %reference-mlir-opt --mlir-print-elementsattrs-with-hex-if-larger=1 %s > %t.want
// RUN: mlir-opt --mlir-print-elementsattrs-with-hex-if-larger=1 %s > %t
// RUN: diff %t.want %t
// RUN: FileCheck %s < %t
// RUN: %if host-byteorder-big-endian %{ %stock-mlir-opt --mlir-print-elementsattrs-with-hex-if-larger=1 %s | not FileCheck %s %}

// CHECK: dense<"0x050000000000060000000000070000000000">
module attributes {case.i48 = dense<[5, 6, 7]> : tensor<3xi48>} {}
