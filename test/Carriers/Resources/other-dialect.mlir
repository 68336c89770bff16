// RUN: %reference-mlir-opt --test-elements-attr-interface %s > %t.want 2>&1
// RUN: mlir-opt --test-elements-attr-interface %s > %t 2>&1
// RUN: diff %t.want %t
// RUN: FileCheck %s < %t
// RUN: %if host-byteorder-big-endian %{ %stock-mlir-opt --test-elements-attr-interface %s 2>&1 | not FileCheck %s %}

// CHECK: `uint64_t`: 7, 300, 70000
%0 = arith.constant #test.e1di64_elements<w> : tensor<3xi64>
{-# dialect_resources: { test: {
  w: "0x0800000007000000000000002C010000000000007011010000000000"
} } #-}
