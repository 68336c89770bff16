// RUN: mlir-opt --allow-unregistered-dialect --split-input-file --verify-diagnostics %s --pass-pipeline='builtin.module(endian-fold-constants)'

%0 = arith.constant dense<1> : tensor<3xi8>
// expected-error @+1 {{'tf.Bitcast' op cannot cast 'tensor<3xi8>' to 'i32': the last dimension must be 4}}
%r = "tf.Bitcast"(%0) : (tensor<3xi8>) -> tensor<*xi32>

// -----

%0 = arith.constant dense<1> : tensor<i8>
// expected-error @+1 {{the last dimension must be 2}}
%r = "tf.Bitcast"(%0) : (tensor<i8>) -> tensor<*xi16>

// -----

%0 = arith.constant dense<1> : tensor<i24>
// expected-error @+1 {{one width must be a multiple of the other}}
%r = "tf.Bitcast"(%0) : (tensor<i24>) -> tensor<*xi16>

// -----

%0 = arith.constant dense<true> : tensor<8xi1>
// expected-error @+1 {{needs integer, float or complex elements of whole bytes, but got 'i1'}}
%r = "tf.Bitcast"(%0) : (tensor<8xi1>) -> tensor<i8>

// -----

%0 = arith.constant dense<1> : tensor<2xi32>
// expected-error @+1 {{gives 'tensor<2x4xi8>', but its result type is 'tensor<8xi8>'}}
%r = "tf.Bitcast"(%0) : (tensor<2xi32>) -> tensor<8xi8>

// -----

%0 = arith.constant dense<1> : tensor<i32>
// expected-error @+1 {{gives 'tensor<f32>', but its result type is 'tensor<i32>'}}
%r = "tf.Bitcast"(%0) {type = f32} : (tensor<i32>) -> tensor<i32>

// -----

%0 = arith.constant dense<1> : tensor<i32>
// expected-error @+1 {{needs one tensor as its result}}
"tf.Bitcast"(%0) : (tensor<i32>) -> ()

// -----

// expected-error @+1 {{needs 1 operand, but has 0}}
%r = "tf.Bitcast"() : () -> tensor<i8>

// -----

%0 = arith.constant dense<258> : tensor<1000000000000xi16>
// expected-error @+1 {{would pass the limit of 256 MiB}}
%r = "tf.Bitcast"(%0) : (tensor<1000000000000xi16>) -> tensor<*xi8>

// -----

// expected-error @+1 {{'tf.Const' op holds 'tensor<i16>', but its result type is 'tensor<i32>'}}
%0 = "tf.Const"() {value = dense<1> : tensor<i16>} : () -> tensor<i32>
%r = "tf.Bitcast"(%0) : (tensor<i32>) -> tensor<f32>

// -----

%0 = arith.constant dense<1> : tensor<2xi8>
%1 = arith.constant dense<1> : tensor<3xi8>
// expected-error @+1 {{needs operands of one type, but operand 0 is 'tensor<2xi8>' and operand 1 is 'tensor<3xi8>'}}
%r = "tf.Pack"(%0, %1) : (tensor<2xi8>, tensor<3xi8>) -> tensor<*xi8>

// -----

%0 = arith.constant dense<1> : tensor<2xi8>
%1 = arith.constant dense<2> : tensor<2xi8>
// expected-error @+1 {{has axis -3, but 'tensor<2xi8>' needs one from -2 to 1}}
%r = "tf.Pack"(%0, %1) {axis = -3} : (tensor<2xi8>, tensor<2xi8>) -> tensor<*xi8>

// -----

%0 = arith.constant dense<1> : tensor<i8>
%1 = arith.constant dense<2> : tensor<i8>
// expected-error @+1 {{needs a 64-bit integer as 'axis', but got "0"}}
%r = "tf.Pack"(%0, %1) {axis = "0"} : (tensor<i8>, tensor<i8>) -> tensor<*xi8>

// -----

%0 = arith.constant dense<1> : tensor<i8>
%1 = arith.constant dense<2> : tensor<i8>
// expected-error @+1 {{has N = 3, but the number of operands is 2}}
%r = "tf.Pack"(%0, %1) {N = 3} : (tensor<i8>, tensor<i8>) -> tensor<*xi8>

// -----

// expected-error @+1 {{needs at least 1 operand}}
%r = "tf.Pack"() : () -> tensor<0xi8>

// -----

%0 = arith.constant dense<1> : tensor<1000000000000xi8>
%1 = arith.constant dense<2> : tensor<1000000000000xi8>
// expected-error @+1 {{would pass the limit of 256 MiB}}
%r = "tf.Pack"(%0, %1) : (tensor<1000000000000xi8>, tensor<1000000000000xi8>) -> tensor<*xi8>
