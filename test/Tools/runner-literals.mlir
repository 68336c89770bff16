// RUN: mlir-cpu-runner -e main --entry-point-result=i32 %s | FileCheck %s
// RUN: %reference-mlir-opt --emit-bytecode %s | mlir-cpu-runner -e main --entry-point-result=i32 | FileCheck %s
// RUN: %if host-byteorder-big-endian %{ %stock-mlir-cpu-runner -e main --entry-point-result=i32 %s | not FileCheck %s %}

// CHECK: {{^}}258{{$}}
llvm.func @main() -> i32 {
  %pair = llvm.mlir.constant(dense<"0x010000000000020100000000"> : vector<2xi48>) : vector<2xi48>
  %one = llvm.mlir.constant(1 : i32) : i32
  %second = llvm.extractelement %pair[%one : i32] : vector<2xi48>
  %result = llvm.trunc %second : i48 to i32
  llvm.return %result : i32
}
