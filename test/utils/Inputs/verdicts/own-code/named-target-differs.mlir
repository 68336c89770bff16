// WITH: --compare --stock
// WANT: DIVERGED, status 1
// Both objects are for s390x. Their data is what each side's preprocessor printed.
// RUN: echo '.long __BYTE_ORDER__' | cc -E -P - | llvm-mc -triple=s390x -filetype=obj -o %t.o
