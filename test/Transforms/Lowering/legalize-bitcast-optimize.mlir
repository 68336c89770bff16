// For a little-endian target LLVM leaves the plain cast, and for a big-endian
// one no cast at all.
// RUN: mlir-opt %s --pass-pipeline='builtin.module(endian-legalize-bitcast,convert-vector-to-llvm,convert-to-llvm,reconcile-unrealized-casts)' \
// RUN:   | mlir-translate --mlir-to-llvmir -o %t
// RUN: %reference-opt -O1 -S -mtriple=x86_64-linux-gnu %t | FileCheck %s
// RUN: %reference-opt -O1 -S -mtriple=s390x-linux-gnu %t | FileCheck %s --check-prefix=BIG

// CHECK-LABEL: @narrow
// CHECK-NEXT: bitcast <2 x i32> %0 to <8 x i8>
// CHECK-NEXT: ret
// BIG-LABEL: @narrow
// BIG-NOT: bitcast
// BIG: lshr
func.func @narrow(%x: vector<2xi32>) -> vector<8xi8> {
  %0 = vector.bitcast %x : vector<2xi32> to vector<8xi8>
  return %0 : vector<8xi8>
}

// CHECK-LABEL: @widen
// CHECK-NEXT: bitcast <16 x i4> %0 to <2 x float>
// CHECK-NEXT: ret
func.func @widen(%x: vector<16xi4>) -> vector<2xf32> {
  %0 = vector.bitcast %x : vector<16xi4> to vector<2xf32>
  return %0 : vector<2xf32>
}

// CHECK-LABEL: @rows
// CHECK-NOT: {{lshr|select|shufflevector}}
// CHECK-COUNT-2: bitcast <1 x i16> %{{.*}} to <2 x i8>
// CHECK-NOT: {{lshr|select|shufflevector}}
func.func @rows(%x: vector<2x1xi16>) -> vector<2x2xi8> {
  %0 = vector.bitcast %x : vector<2x1xi16> to vector<2x2xi8>
  return %0 : vector<2x2xi8>
}

// CHECK-LABEL: @scalar
// CHECK-NEXT: bitcast double %0 to <4 x i16>
// CHECK-NEXT: ret
// BIG-LABEL: @scalar
// BIG: lshr
llvm.func @scalar(%x: f64) -> vector<4xi16> {
  %0 = llvm.bitcast %x : f64 to vector<4xi16>
  llvm.return %0 : vector<4xi16>
}
