// WITH: --compare --stock
// WANT: UNSTABLE, status 1
// Each side writes its own triple and data layout.
// RUN: echo 'int f(void) { return 1; }' | clang -S -emit-llvm -x c - -o %t.ll
// RUN: opt %t.ll -o %t.bc
// RUN: llvm-dis %t.bc -o - | grep triple
