// A second run changes nothing.
// RUN: mlir-opt %s --split-input-file --verify-diagnostics --pass-pipeline='builtin.module(endian-legalize-bitcast,endian-legalize-bitcast)' | FileCheck %s

// CHECK-LABEL: @narrow
// CHECK-NEXT: %[[COPIES:.*]] = vector.shuffle %arg0, %arg0 [0, 0, 1, 1]
// CHECK-NEXT: %[[AMOUNTS:.*]] = arith.constant dense<[0, 8, 0, 8]>
// CHECK-NEXT: %[[SHIFTED:.*]] = arith.shrui %[[COPIES]], %[[AMOUNTS]]
// CHECK-NEXT: %[[PIECES:.*]] = arith.trunci %[[SHIFTED]]
// CHECK:      %[[LITTLE:.*]] = arith.trunci %{{.*}} : i8 to i1
// CHECK-NEXT: %[[PLAIN:.*]] = vector.bitcast %arg0 {endian.guarded}
// CHECK-NEXT: %[[RESULT:.*]] = arith.select %[[LITTLE]], %[[PLAIN]], %[[PIECES]]
// CHECK-NEXT: return %[[RESULT]]
func.func @narrow(%x: vector<2xi16>) -> vector<4xi8> {
  %0 = vector.bitcast %x : vector<2xi16> to vector<4xi8>
  return %0 : vector<4xi8>
}

// CHECK-LABEL: @index_and_unsigned
// CHECK: vector.bitcast %arg0 : vector<1xindex> to vector<1xi64>
// CHECK: vector.bitcast %{{.*}} : vector<2xi32> to vector<2xui32>
func.func @index_and_unsigned(%x: vector<1xindex>) -> vector<2xui32> {
  %0 = vector.bitcast %x : vector<1xindex> to vector<2xui32>
  return %0 : vector<2xui32>
}

// CHECK-LABEL: @same_lanes
// CHECK-NEXT: vector.bitcast %arg0 :
// CHECK-NEXT: vector.bitcast %arg1 :
// CHECK-NEXT: llvm.bitcast %arg2 :
// CHECK-NEXT: llvm.bitcast %arg3 :
// CHECK-NEXT: return
func.func @same_lanes(%a: vector<[2]xi32>, %b: vector<f32>, %c: i64, %d: !llvm.ptr) {
  %0 = vector.bitcast %a : vector<[2]xi32> to vector<[2]xf32>
  %1 = vector.bitcast %b : vector<f32> to vector<i32>
  %2 = llvm.bitcast %c : i64 to vector<1xf64>
  %3 = llvm.bitcast %d : !llvm.ptr to !llvm.ptr
  return
}

// -----

func.func @errors(%a: vector<[2]xi32>, %b: i32, %c: vector<1000000xi32>) {
  // expected-error @+1 {{cannot legalize the cast of 'vector<[2]xi32>' to 'vector<[8]xi8>': the vectors need a fixed length}}
  %0 = vector.bitcast %a : vector<[2]xi32> to vector<[8]xi8>
  // expected-error @+1 {{the sizes need to be equal}}
  %1 = llvm.bitcast %b : i32 to vector<3xi8>
  // expected-error @+1 {{it has too many lanes; cast it in parts}}
  %2 = vector.bitcast %c : vector<1000000xi32> to vector<4000000xi8>
  return
}
