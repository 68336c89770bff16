// RUN: foo-opt --mlir-print-elementsattrs-with-hex-if-larger=1 %s | FileCheck %s
// RUN: foo-translate --export-weights %s | FileCheck %s --check-prefix=VALUES

// CHECK: dense<"0x010000000000020100000000">
// VALUES: 1, 258
module attributes {foo.weights = dense<"0x010000000000020100000000"> : tensor<2xi48>} {}
