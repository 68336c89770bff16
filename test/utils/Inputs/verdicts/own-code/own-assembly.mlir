// WITH: --compare --stock
// WANT: UNSTABLE, status 1
// RUN: mlir-translate --mlir-to-llvmir %s | llc | FileCheck %s
// CHECK: add:
llvm.func @add(%a: i32, %b: i32) -> i32 {
  %r = llvm.add %a, %b : i32
  llvm.return %r : i32
}
