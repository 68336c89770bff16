// WITH: --compare --stock
// WANT: DIVERGED, status 1
// Beside the triple there is a constant that stock MLIR gets wrong on s390x.
// RUN: sh -c 'sed s/TRIPLE/$(cc -dumpmachine)/ %s' | mlir-opt
module attributes {llvm.target_triple = "TRIPLE", t.a = dense<"0x010000020000"> : tensor<2xi24>} {}
