// WITH: --compare --stock
// WANT: UNSTABLE, status 1
// Stock MLIR gets this constant wrong on s390x, and only the object file has it.
// RUN: mlir-cpu-runner %s -e main --entry-point-result=void --dump-object-file --object-filename=%t.o
llvm.mlir.global external constant @w(dense<"0x010000020000030000"> : tensor<3xi24>) : !llvm.array<3 x i24>
llvm.func @main() { llvm.return }
