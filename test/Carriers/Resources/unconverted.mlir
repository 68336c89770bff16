// A blob that cannot be converted stays as it is. That earns a warning only
// where a pass could read it in the wrong order.

// RUN: mlir-opt %s 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: mlir-opt %s --cse --verify-diagnostics 2>&1 | FileCheck %s --implicit-check-not=warning \
// RUN:   %if host-byteorder-big-endian %{ --check-prefixes=WARN,CHECK %}

// WARN: unconverted.mlir:[[@LINE+1]]:1: warning: resource 'short' has 6 bytes, which do not fit tensor<2xi32>
"test.a"() {a = dense_resource<short> : tensor<2xi32>} : () -> ()
// WARN: unconverted.mlir:[[@LINE+1]]:1: warning: resource 'opaque' has elements of the unknown type !llvm.ptr
"test.a"() {a = dense_resource<opaque> : tensor<1x!llvm.ptr>} : () -> ()
"test.a"() {a = dense_resource<bytes> : tensor<2xi8>} : () -> ()
"test.a"() {a = dense_resource<zeros> : tensor<9xi32>} : () -> ()

// CHECK: short: "0x04000000010203040506"
// CHECK: opaque: "0x0400000001020304"
// CHECK: bytes: "0x010000000102"
{-# dialect_resources: { builtin: {
  short: "0x04000000010203040506",
  opaque: "0x0400000001020304",
  bytes: "0x010000000102",
  zeros: "0x040000000000"
} } #-}
