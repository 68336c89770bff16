// The type of a literal may come from anywhere, only real literals change, and
// locations and diagnostics are stock's, for files and standard input alike.

// DEFINE: %{flags} = --split-input-file --mlir-print-debuginfo --allow-unregistered-dialect
// RUN: mlir-opt %{flags} --verify-diagnostics %s | FileCheck %s
// RUN: not %reference-mlir-opt %{flags} %s > %t.want 2> %t.want.err
// RUN: not mlir-opt %{flags} %s > %t 2> %t.err
// RUN: diff %t.want %t && diff %t.want.err %t.err
// RUN: not %reference-mlir-opt %{flags} < %s > %t.want 2> %t.want.err
// RUN: cat %s | not mlir-opt %{flags} > %t 2> %t.err
// RUN: diff %t.want %t && diff %t.want.err %t.err
// RUN: %if host-byteorder-big-endian %{ not %stock-mlir-opt %{flags} %s | not FileCheck %s %}

!pair = tensor<2xi24>
#aliased = dense<"0x010000020000"> : !pair
// CHECK: memref<2xi24> = dense<[3, 4]>
memref.global @before : memref<2xi24> = dense<"0x030000040000">
// CHECK: a = dense<[1, 2]> : tensor<2xi24>
// CHECK-SAME: b = sparse<{{.*}}, [5, 6]> : tensor<9xi24>
// CHECK-SAME: c = "dense<\220x010000020000\22> : tensor<2xi24>"
// CHECK-SAME: d = dense<"0x0102"> : tensor<2x!t.string>
// CHECK-SAME: e = dense<[7, 8]> : tensor<2xi24>
"t.op"() {a = #aliased, b = sparse<[[1], [4]], "0x050000060000"> : tensor<9xi24>,
          c = "dense<\"0x010000020000\"> : tensor<2xi24>",
          d = dense<"0x0102"> : tensor<2x!t.string>,
          e = dense < // dense<"0x01"> : tensor<1xi8>
                "0x070000080000" > : !pair} : () -> () "t.same_line"() : () -> ()

// -----

// expected-error @below {{elements hex data size is invalid}}
"t.op"() {a = dense<"0x0100000200"> : tensor<2xi24>} : () -> ()

// -----

// A diagnostic prints the operation, and so the literal.
// expected-error @below {{failed to verify that all of {value, result} have same type}}
"arith.constant"() {value = dense<"0x010000020000"> : tensor<2xi24>} : () -> i24
