// WITH: --reference native
// WANT: DIVERGED, status 1
// A reference is only ever for comparing with.
// RUN: mlir-cpu-runner -e main --entry-point-result=i32 %s
llvm.mlir.global internal constant @g("\05\00\00\00") {alignment = 4 : i64}
llvm.func @main() -> i32 {
  %p = llvm.mlir.addressof @g : !llvm.ptr
  %v = llvm.load %p : !llvm.ptr -> i32
  llvm.return %v : i32
}
