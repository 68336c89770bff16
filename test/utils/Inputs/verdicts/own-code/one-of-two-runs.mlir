// WITH: --compare --stock
// WANT: UNSTABLE, status 1
// The second object is never linked.
// RUN: mlir-translate --mlir-to-llvmir %s > %t.ll
// RUN: llc --relocation-model=pic -filetype=obj < %t.ll -o %t.o
// RUN: llc -O0 -filetype=obj %t.ll -o %t.other.o
// RUN: cc %t.o -o %t.exe && %t.exe
llvm.func @main() -> i32 {
  %r = llvm.mlir.constant(0 : i32) : i32
  llvm.return %r : i32
}
