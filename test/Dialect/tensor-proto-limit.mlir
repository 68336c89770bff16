// RUN: mlir-opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics --endian-expansion-limit=1 --pass-pipeline='builtin.module(endian-decode-tensor-protos)' -o /dev/null

// Each attribute takes 0.4 MB. One that comes again takes no more.
module attributes {
  t.a = #endian.tensor_proto<"dtype: DT_INT32 tensor_shape { dim { size: 100000 } } int_val: [1, 2]">,
  t.b = #endian.tensor_proto<"dtype: DT_INT32 tensor_shape { dim { size: 100000 } } int_val: [1, 3]">,
  t.c = #endian.tensor_proto<"dtype: DT_INT32 tensor_shape { dim { size: 100000 } } int_val: [1, 2]">,
  // expected-error @+1 {{would expand the input by more than 1 MiB in all}}
  t.d = #endian.tensor_proto<"dtype: DT_INT32 tensor_shape { dim { size: 100000 } } int_val: [1, 4]">
} {}

// -----

// The pass draws on the same limit: its TensorProto has 200000 elements.
// expected-error @+1 {{would expand the input by more than 1 MiB in all}}
module attributes {
  t.a = #endian.tensor_proto<"dtype: DT_INT32 tensor_shape { dim { size: 100000 } } int_val: [1, 2]">,
  t.b = #tf_type<tensor_proto : "0x746674656E736F722464747970653A332074656E736F725F73686170657B64696D7B73697A653A3230303030307D7D696E745F76616C3A5B312C325D">
} {}
