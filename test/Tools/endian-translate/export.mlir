// RUN: endian-translate --export-graphdef --output-text --split-input-file --verify-diagnostics %s | FileCheck %s

// Constants of any carrier are written little-endian, and nodes get names.
// CHECK: name: "Const"
// CHECK: type: DT_INT16
// CHECK: tensor_content: "\001\002\003\004"
%0 = "tf.Const"() <{value = dense<[513, 1027]> : tensor<2xi16>}> : () -> tensor<2xi16>
// CHECK: name: "Const_1"
// CHECK: tensor_content: "\002\001\004\003"
%1 = "tf.Const"() {value = #endian.dense<big "0x01020304"> : tensor<2xi16>} : () -> tensor<2xi16>
// CHECK: input: "Const"
// CHECK-NEXT: input: "Const_1"
// CHECK: tensor_content: "\005\006\007\010"
// CHECK: int_val: 9
"tf.Use"(%0, %1) {a = dense_resource<blob> : tensor<2xi16>,
                  b = #endian.tensor_proto<"dtype: DT_INT8 int_val: 9">}
    : (tensor<2xi16>, tensor<2xi16>) -> ()
{-# dialect_resources: {builtin: {blob: "0x0200000005060708"}} #-}

// -----
// The form that TensorFlow and endian-fold-constants print.
// CHECK: name: "folded"
// CHECK: type: DT_INT64
"tf.Const"() <{value = dense<1> : tensor<i64>}> {name = "folded"} : () -> ()

// -----
// expected-error @+1 {{cannot export 'value': expected a dense tensor of a type that TensorFlow has}}
"tf.Const"() {name = "a", value = dense<1> : tensor<i24>} : () -> ()

// -----
// expected-error @+1 {{cannot export 'f': expected a value that fits float, but got 1.000000e-01 : f64}}
"tf.A"() {f = 0.1 : f64} : () -> ()

// -----
// expected-error @+1 {{cannot export 'tf.colour': a NodeDef has no such field}}
"tf.A"() {tf.colour = 1} : () -> ()

// -----
// expected-error @+1 {{cannot export 'other.op': a GraphDef holds only 'tf.*' operations}}
"other.op"() : () -> ()

// -----
"tf.A"() {name = "a"} : () -> ()
// expected-error @+1 {{an earlier node is also named "a"}}
"tf.B"() {name = "a"} : () -> ()

// -----
// expected-error @+1 {{its block has 1 arguments, but its signature has 0}}
"tf_graph.function"() ({
^bb0(%x: tensor<f32>):
  "tf_graph.return"() {keys = []} : () -> ()
}) {sym_name = "f"} : () -> ()

// -----
// expected-error @+1 {{text cannot carry the payload of a NaN}}
module {
  "tf.A"() {f = 0x7FC00001 : f32} : () -> ()
}

// -----
// expected-error @+1 {{it holds 2 graphs, but a file takes one}}
module {
  module {}
  module {}
}
