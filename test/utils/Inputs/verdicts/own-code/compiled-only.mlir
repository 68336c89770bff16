// WITH: --compare --stock
// WANT: UNSTABLE, status 1
// The compiler's object is never run, and nm describes it.
// RUN: mlir-translate --mlir-to-llvmir %s > %t.ll
// RUN: clang -w -c %t.ll -o %t.o
// RUN: llvm-nm -S %t.o
llvm.func @main() -> i32 {
  %r = llvm.mlir.constant(0 : i32) : i32
  llvm.return %r : i32
}
