// WITH: --compare --stock
// WANT: PASS, status 1
// The object is for x86-64 on either host, and has the same bytes on both.
// RUN: mlir-translate --mlir-to-llvmir %s | llc -mtriple=x86_64-unknown-linux-gnu -filetype=obj -o %t.o
// RUN: llvm-nm %t.o | FileCheck %s
// CHECK: T add
llvm.func @add(%a: i32, %b: i32) -> i32 {
  %r = llvm.add %a, %b : i32
  llvm.return %r : i32
}
