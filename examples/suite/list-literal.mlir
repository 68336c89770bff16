// A list of numbers has no byte order, so this is right everywhere.

// RUN: mlir-opt %s | FileCheck %s

// CHECK: dense<[1, 2, 3]>
module attributes {example.weights = dense<[1, 2, 3]> : tensor<3xi24>} {}
