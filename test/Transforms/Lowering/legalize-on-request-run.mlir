// MLIR_ENDIAN_LEGALIZE_BITCAST reaches a program that names no pass.

// DEFINE: %{asked} = env MLIR_ENDIAN_LEGALIZE_BITCAST=1
// DEFINE: %{flags} = %s -e main --entry-point-result=i32
// RUN: %reference-mlir-cpu-runner %{flags} > %t.want
// RUN: %{asked} mlir-cpu-runner %{flags} | diff %t.want -
// RUN: %{asked} mlir-cpu-runner %{flags} --O3 | FileCheck %s --match-full-lines
// CHECK: 131073

// RUN: %if host-byteorder-big-endian %{ mlir-cpu-runner %{flags} | FileCheck %s --check-prefix=PLAIN %}
// RUN: %if host-byteorder-big-endian %{ %{asked} MLIR_ENDIAN_STOCK=1 mlir-cpu-runner %{flags} | FileCheck %s --check-prefix=PLAIN %}
// PLAIN: 65538

llvm.func @join(%halves: vector<2xi16>) -> i32 {
  %word = llvm.bitcast %halves : vector<2xi16> to i32
  llvm.return %word : i32
}

llvm.func @main() -> i32 {
  %halves = llvm.mlir.constant(dense<[1, 2]> : vector<2xi16>) : vector<2xi16>
  %word = llvm.call @join(%halves) : (vector<2xi16>) -> i32
  llvm.return %word : i32
}
