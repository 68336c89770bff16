// WITH: --compare --stock
// WANT: PASS, status 1
// Each step of the way leads to the program that runs.
// RUN: mlir-translate --mlir-to-llvmir %s | llc --relocation-model=pic | clang -c -x assembler - -o %t.o
// RUN: llvm-ar rcs %t.a %t.o
// RUN: gcc %t.a -o %t.exe && %t.exe
llvm.func @main() -> i32 {
  %r = llvm.mlir.constant(0 : i32) : i32
  llvm.return %r : i32
}
