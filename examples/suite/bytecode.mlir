// Stock MLIR on s390x writes "DCBA", and so a file that x86-64 misreads.

// RUN: mlir-opt --emit-bytecode %s | FileCheck %s

// CHECK: ABCDEFGH
module attributes {example.words = dense<[0x44434241, 0x48474645]> : tensor<2xi32>} {}
