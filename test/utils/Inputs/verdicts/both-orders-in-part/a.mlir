// WITH: --compare
// WANT: DIVERGED, status 1
// Only the first command is expected to differ.
// RUN: mlir-cpu-runner %s -e main --entry-point-result=i32 | FileCheck %s --check-prefix=%if target-byteorder-big-endian %{BE%} %else %{LE%}
// RUN: mlir-cpu-runner %s --entry-point-result=i32
llvm.mlir.global internal @w(1 : i32) : i32
llvm.func @main() -> i32 {
  %p = llvm.mlir.addressof @w : !llvm.ptr
  %b = llvm.load %p : !llvm.ptr -> i8
  %r = llvm.zext %b : i8 to i32
  llvm.return %r : i32
}
// LE: {{^}}1
// BE: {{^}}0
