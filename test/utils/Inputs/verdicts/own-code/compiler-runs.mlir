// WITH: --compare --stock
// WANT: DIVERGED, status 1
// On s390x this prints 7.
// RUN: mlir-translate --mlir-to-llvmir %s > %t.ll
// RUN: echo 'int low(long), printf(const char *, ...); int main(void) { printf("%%d", low(0x700000005)); }' > %t.c
// RUN: clang -w %t.ll %t.c -o %t.exe
// RUN: %t.exe | FileCheck %s
// CHECK: {{^}}5{{$}}
llvm.func @low(%x: i64) -> i32 {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %v = llvm.bitcast %x : i64 to vector<2xi32>
  %r = llvm.extractelement %v[%zero : i32] : vector<2xi32>
  llvm.return %r : i32
}
