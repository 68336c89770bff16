// RUN: mlir-opt --allow-unregistered-dialect %s --pass-pipeline='builtin.module(endian-fold-constants)' | FileCheck %s

// CHECK-LABEL: @chain
// CHECK-NEXT: "tf.Const"() <{value = dense<[131073, 262147]> : tensor<2xi32>}> : () -> tensor<*xi32>
// CHECK-NEXT: return
func.func @chain() -> tensor<*xi32> {
  %0 = "tf.Const"() {value = dense<[1, 3]> : tensor<2xi16>} : () -> tensor<2xi16>
  %1 = arith.constant #endian.dense<big "0x00020004"> : tensor<2xi16>
  %2 = "tf.Pack"(%0, %1) <{axis = -1 : i64}> {N = 2} : (tensor<2xi16>, tensor<2xi16>) -> tensor<?x?xi16>
  %3 = "tf.Bitcast"(%2) {T = i16, type = i32} : (tensor<?x?xi16>) -> tensor<*xi32>
  return %3 : tensor<*xi32>
}

// CHECK-LABEL: @other_carriers
// CHECK-NEXT: dense<{{\[}}[1, 0, 0, 0], [2, 1, 0, 0]]> : tensor<2x4xi8>
// CHECK-NEXT: dense<{{\[}}[0, 0], [2, 1]]> : tensor<2x2xi8>
func.func @other_carriers() -> (tensor<2x4xi8>, tensor<2x2xi8>) {
  %0 = "tf.Const"() <{value = dense_resource<words> : tensor<2xi32>}> : () -> tensor<2xi32>
  %1 = "tf.Bitcast"(%0) : (tensor<2xi32>) -> tensor<2x4xi8>
  %2 = arith.constant sparse<[[1]], [258]> : tensor<2xi16>
  %3 = "tf.Bitcast"(%2) : (tensor<2xi16>) -> tensor<2x2xi8>
  return %1, %3 : tensor<2x4xi8>, tensor<2x2xi8>
}

// CHECK-LABEL: @splats
// CHECK-NEXT: dense<1> : tensor<1000000000000x2x2xi8>
// CHECK-NEXT: dense<16843009> : tensor<1000000000000xi32>
// CHECK-NEXT: dense<257> : tensor<2x1000000000000x2xi16>
// CHECK-NEXT: dense<{{\[}}[2, 1], [2, 1]]> : tensor<2x2xi8>
// CHECK-NEXT: dense<{{\[}}[258, 1], [258, 2]]> : tensor<2x2xi16>
// CHECK-NEXT: dense<true> : tensor<2x1000000000000xi1>
func.func @splats() {
  %vast = arith.constant dense<257> : tensor<1000000000000x2xi16>
  %0 = "tf.Bitcast"(%vast) : (tensor<1000000000000x2xi16>) -> tensor<*xi8>
  %1 = "tf.Bitcast"(%vast) : (tensor<1000000000000x2xi16>) -> tensor<*xi32>
  %2 = "tf.Pack"(%vast, %vast) : (tensor<1000000000000x2xi16>, tensor<1000000000000x2xi16>) -> tensor<*xi16>
  %small = arith.constant dense<258> : tensor<2xi16>
  %list = arith.constant dense<[1, 2]> : tensor<2xi16>
  %3 = "tf.Bitcast"(%small) : (tensor<2xi16>) -> tensor<*xi8>
  %4 = "tf.Pack"(%small, %list) {axis = 1} : (tensor<2xi16>, tensor<2xi16>) -> tensor<*xi16>
  %true = arith.constant dense<true> : tensor<1000000000000xi1>
  %5 = "tf.Pack"(%true, %true) : (tensor<1000000000000xi1>, tensor<1000000000000xi1>) -> tensor<*xi1>
  return
}

// CHECK-LABEL: @empty
// CHECK-NEXT: dense<> : tensor<0x4xi8>
// CHECK-NEXT: dense<> : tensor<0x2xf32>
func.func @empty() {
  %0 = arith.constant dense<> : tensor<0xf32>
  %1 = "tf.Bitcast"(%0) : (tensor<0xf32>) -> tensor<*xi8>
  %2 = "tf.Pack"(%0, %0) {axis = 1} : (tensor<0xf32>, tensor<0xf32>) -> tensor<*xf32>
  return
}

// CHECK-LABEL: @unknown
// CHECK: "tf.Pack"
// CHECK: "tf.Bitcast"
func.func @unknown(%x: tensor<i16>) {
  %0 = arith.constant dense<1> : tensor<i16>
  %1 = "tf.Pack"(%0, %x) : (tensor<i16>, tensor<i16>) -> tensor<2xi16>
  %2 = arith.constant dense_resource<__elided__> : tensor<i16>
  %3 = "tf.Bitcast"(%2) : (tensor<i16>) -> tensor<2xi8>
  return
}

// Nodes keep their names and their order, and may come before their inputs.
// CHECK-LABEL: module @graph
// CHECK-NEXT: %[[CAST:.*]]:2 = "tf.Const"(%[[SECOND:.*]], %[[FIRST:.*]]) <{value = dense<{{\[}}[2, 1]]> : tensor<1x2xui8>}> {device = "cpu", dtype = !tf_type.quint8, name = "cast"}
// CHECK-NEXT: "tf.Const"(%[[FIRST]]) <{value = dense<258> : tensor<1xi16>}> {dtype = i16, name = "pack"}
// CHECK-NEXT: "tf.Const"(%[[FIRST]]) {name = "input"
// CHECK-NEXT: %[[FIRST]] = "tf.NoOp"
// CHECK-NEXT: %[[SECOND]] = "tf.NoOp"
// CHECK-NEXT: "tf.NoOp"(%[[CAST]]#1)
!control = !tf_executor.control
module @graph {
  %cast:2 = "tf.Bitcast"(%second, %pack) {device = "cpu", name = "cast", type = !tf_type.quint8} : (!control, tensor<*xi16>) -> (tensor<*x!tf_type.quint8>, !control)
  %pack = "tf.Pack"(%input) {name = "pack"} : (tensor<i16>) -> tensor<*xi16>
  %input = "tf.Const"(%first) {name = "input", value = dense<258> : tensor<i16>} : (!control) -> tensor<i16>
  %first = "tf.NoOp"() : () -> !control
  %second = "tf.NoOp"() : () -> !control
  "tf.NoOp"(%cast#1) : (!control) -> ()
}

// CHECK-LABEL: module @cycle
// CHECK-NEXT: "tf.Bitcast"
module @cycle {
  %0 = "tf.Bitcast"(%0) : (tensor<i8>) -> tensor<i8>
}

{-# dialect_resources: { builtin: { words: "0x040000000100000002010000" } } #-}
