// RUN: %reference-mlir-opt --pass-pipeline=builtin.module(func.func(cse)) --mlir-print-ir-after-all --mlir-print-ir-module-scope --mlir-disable-threading %s > %t.want 2>&1
// RUN: mlir-opt --pass-pipeline=builtin.module(func.func(cse)) --mlir-print-ir-after-all --mlir-print-ir-module-scope --mlir-disable-threading %s > %t 2>&1
// RUN: diff %t.want %t
// RUN: FileCheck %s < %t
//
// Stock is right here, since it never converts the blob.

// CHECK: IR Dump After CSE
// CHECK: w: "0x040000000500000006000000"
// CHECK: w: "0x040000000500000006000000"
func.func @f() -> tensor<2xi32> {
  %0 = arith.constant dense_resource<w> : tensor<2xi32>
  return %0 : tensor<2xi32>
}
{-# dialect_resources: { builtin: { w: "0x040000000500000006000000" } } #-}
