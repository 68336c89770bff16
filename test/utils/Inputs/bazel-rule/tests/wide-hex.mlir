// RUN: mlir-opt %s | FileCheck %s

// CHECK: dense<[1, 2, 3]>
%0 = arith.constant dense<"0x010000020000030000"> : tensor<3xi24>
