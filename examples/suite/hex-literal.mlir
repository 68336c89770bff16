// Stock MLIR on s390x reads [1, 0, 0].

// RUN: mlir-opt %s | FileCheck %s

// CHECK: dense<[1, 2, 3]>
module attributes {example.weights = dense<"0x010000020000030000"> : tensor<3xi24>} {}
