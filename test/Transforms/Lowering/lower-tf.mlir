// RUN: mlir-opt --allow-unregistered-dialect %s --split-input-file --verify-diagnostics --pass-pipeline='builtin.module(endian-lower-tf)' | FileCheck %s --implicit-check-not=tf.

// CHECK-LABEL: @chain
// CHECK: %[[CONSTANT:.*]] = arith.constant dense<258> : tensor<i16>
// CHECK: tensor.insert_slice %arg0 into %{{.*}}[0] [1] [1]
// CHECK: %[[PACKED:.*]] = tensor.insert_slice %[[CONSTANT]] into %{{.*}}[1] [1] [1]
// CHECK: %[[CAST:.*]] = tensor.generate
// CHECK:   tensor.extract %[[PACKED]]
// CHECK: tensor.cast %[[CAST]] : tensor<f32> to tensor<*xf32>
func.func @chain(%x: tensor<i16>) -> tensor<*xf32> {
  %0 = "tf.Const"() <{value = #endian.dense<"0x0201"> : tensor<i16>}> : () -> tensor<i16>
  %1 = "tf.Pack"(%x, %0) : (tensor<i16>, tensor<i16>) -> tensor<*xi16>
  %2 = "tf.Bitcast"(%1) : (tensor<*xi16>) -> tensor<*xf32>
  return %2 : tensor<*xf32>
}

// CHECK-LABEL: @empty
// CHECK-NEXT: tensor.empty() : tensor<2x0xi8>
// CHECK-NEXT: return
func.func @empty(%x: tensor<0xi8>) -> tensor<2x0xi8> {
  %0 = "tf.Pack"(%x, %x) : (tensor<0xi8>, tensor<0xi8>) -> tensor<2x0xi8>
  return %0 : tensor<2x0xi8>
}

// -----

func.func @errors(%a: tensor<?xi32>, %b: tensor<3xi8>, %c: tensor<complex<i8>>,
                  %d: tensor<!t.string>, %control: !t.control) {
  // expected-error @+1 {{needs tensors of static shape to be lowered, but got 'tensor<?xi32>'}}
  %0 = "tf.Bitcast"(%a) : (tensor<?xi32>) -> tensor<?xf32>
  // expected-error @+1 {{the last dimension must be 4}}
  %1 = "tf.Bitcast"(%b) : (tensor<3xi8>) -> tensor<i32>
  // expected-error @+1 {{needs complex numbers of floats to be lowered}}
  %2 = "tf.Bitcast"(%c) : (tensor<complex<i8>>) -> tensor<i16>
  // expected-error @+1 {{needs tensors of numbers to be lowered}}
  %3 = "tf.Pack"(%d) : (tensor<!t.string>) -> tensor<1x!t.string>
  // expected-error @+1 {{cannot be lowered while it has control edges}}
  %4 = "tf.Pack"(%b, %control) : (tensor<3xi8>, !t.control) -> tensor<1x3xi8>
  return
}
