// RUN: mlir-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{tensor_content has 3 bytes, but tensor<f32> needs 4}}
#a = #endian.tensor_proto<"dtype: DT_FLOAT tensor_content: 'abc'">

// -----
// expected-error @+1 {{at byte 16 of the TensorProto: unknown field 'flat_val'}}
#a = #endian.tensor_proto<"dtype: DT_FLOAT flat_val: 1">

// -----
// expected-error @+1 {{the TensorProto holds 'tensor<f32>', but the type is 'tensor<2xf32>'}}
#a = #endian.tensor_proto<"dtype: DT_FLOAT"> : tensor<2xf32>

// -----
// expected-error @+1 {{expected the byte order 'little' or 'big', but got 'middle'}}
#a = #endian.tensor_proto<middle "dtype: DT_FLOAT">

// -----
// expected-error @+1 {{a variant or a resource has no elements}}
#a = #endian.tensor_proto<"dtype: DT_VARIANT">

// -----
// expected-error @+1 {{!tf_type.string, which needs --allow-unregistered-dialect}}
#a = #endian.tensor_proto<"dtype: DT_STRING">
