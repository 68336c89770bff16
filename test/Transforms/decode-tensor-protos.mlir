// RUN: mlir-opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics \
// RUN:   --pass-pipeline='builtin.module(endian-decode-tensor-protos)' | FileCheck %s

// dtype: DT_QINT16 tensor_shape { dim { size: 2 } } tensor_content: "\1\2\3\377"
// CHECK: <{value = dense<[513, -253]> : tensor<2xi16>}>
"tf.Const"() <{value = #tf_type<tensor_proto : "0x746674656E736F722464747970653A2044545F51494E5431362074656E736F725F7368617065207B2064696D207B2073697A653A2032207D207D2074656E736F725F636F6E74656E743A20225C315C325C335C33373722"> : tensor<2x!tf_type.qint16>}> : () -> tensor<2x!tf_type.qint16>

// dtype: DT_INT16 int_val: 258
// CHECK: list = [{inner = dense<258> : tensor<i16>}], other = #tf_type.shape<2>
"tf.A"() {list = [{inner = #tf_type<tensor_proto : "0x746674656E736F722464747970653A2044545F494E54313620696E745F76616C3A20323538">}], other = #tf_type.shape<2>} : () -> ()

// dtype: DT_INT4 tensor_shape { dim { size: 3 } } tensor_content: "\001\377\370"
// CHECK: value = dense<[1, -1, -8]> : tensor<3xsi4>
%0 = "tf.Const"() {value = #tf_type<tensor_proto : "0x746674656E736F722464747970653A2044545F494E54342074656E736F725F7368617065207B2064696D207B2073697A653A2033207D207D2074656E736F725F636F6E74656E743A20225C3030315C3337375C33373022"> : tensor<3xsi4>} : () -> tensor<3xsi4>

// dtype: DT_VARIANT
// CHECK: variant = #tf_type<tensor_proto : "0x
"tf.A"() {variant = #tf_type<tensor_proto : "0x746674656E736F722464747970653A2044545F56415249414E54"> : tensor<!tf_type.variant>} : () -> ()

// -----
// expected-error @+1 {{it holds 'tensor<i16>', but its type is 'tensor<i32>'}}
"tf.A"() {a = #tf_type<tensor_proto : "0x746674656E736F722464747970653A2044545F494E54313620696E745F76616C3A20323538"> : tensor<i32>} : () -> ()

// -----
// expected-error @+1 {{expected the bytes to start with 'tftensor$'}}
"tf.A"() {a = #tf_type<tensor_proto : "0x00">} : () -> ()

// -----
// expected-error @+1 {{pairs of hex digits}}
"tf.A"() {a = #tf_type<tensor_proto : "0x7G">} : () -> ()
