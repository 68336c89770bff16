// WITH: --compare --stock
// WANT: PASS, status 1
// Only the triple differs.
// RUN: sh -c 'sed s/TRIPLE/$(cc -dumpmachine)/ %s' | mlir-opt
module attributes {llvm.target_triple = "TRIPLE"} {}
