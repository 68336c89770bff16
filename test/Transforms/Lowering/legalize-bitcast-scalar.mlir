// RUN: mlir-opt %s --pass-pipeline='builtin.module(endian-legalize-bitcast)' -o %t
// RUN: mlir-cpu-runner %t -e main --entry-point-result=i32 | FileCheck %s --match-full-lines
// RUN: mlir-cpu-runner %t -e global --entry-point-result=i32 | FileCheck %s --match-full-lines
// RUN: mlir-cpu-runner %t -e uneven --O2 --entry-point-result=i32 | FileCheck %s --match-full-lines
// CHECK: 1

// Without the pass, the target's byte order shows. Later MLIRs fold this cast
// of a constant as they export it.
// RUN: %if host-byteorder-big-endian && mlir-19 %{ mlir-cpu-runner %s -e main --entry-point-result=i32 | FileCheck %s --check-prefix=PLAIN %}
// PLAIN: 16777216

llvm.func @main() -> i32 {
  %v = llvm.mlir.constant(dense<[1, 0, 0, 0]> : vector<4xi8>) : vector<4xi8>
  %r = llvm.bitcast %v : vector<4xi8> to i32
  llvm.return %r : i32
}

llvm.mlir.global internal constant @word() : i32 {
  %v = llvm.mlir.constant(dense<[1, 0]> : vector<2xi16>) : vector<2xi16>
  %r = llvm.bitcast %v : vector<2xi16> to i32
  llvm.return %r : i32
}

llvm.func @global() -> i32 {
  %address = llvm.mlir.addressof @word : !llvm.ptr
  %r = llvm.load %address : !llvm.ptr -> i32
  llvm.return %r : i32
}

// The second lane starts in the middle of 0x0100.
llvm.func @uneven() -> i32 {
  %v = llvm.mlir.constant(dense<[7, 0x0100, 0]> : vector<3xi16>) : vector<3xi16>
  %lanes = llvm.bitcast %v : vector<3xi16> to vector<2xi24>
  %1 = llvm.mlir.constant(1 : i32) : i32
  %second = llvm.extractelement %lanes[%1 : i32] : vector<2xi24>
  %r = llvm.zext %second : i24 to i32
  llvm.return %r : i32
}
