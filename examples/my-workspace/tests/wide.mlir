// RUN: my-opt %s | FileCheck %s

// CHECK: dense<[7, 8]>
module attributes {my.table = dense<"0x070000080000"> : tensor<2xi24>} {}
