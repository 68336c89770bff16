// WITH: --compare --stock
// WANT: PASS, status 1
// Nothing here depends on byte order.
// RUN: mlir-translate --mlir-to-llvmir %s | llc --relocation-model=pic -filetype=obj > %t.o
// RUN: gcc %t.o -o %t.exe
// RUN: %t.exe
llvm.func @main() -> i32 {
  %r = llvm.mlir.constant(0 : i32) : i32
  llvm.return %r : i32
}
