// DEFINE: %{opt} = mlir-opt --allow-unregistered-dialect
// RUN: %{opt} %s > %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: %{opt} %t.mlir | diff - %t.mlir
// RUN: %{opt} %s --emit-bytecode | %{opt} | diff - %t.mlir
// RUN: %{opt} %s --pass-pipeline='builtin.module(endian-to-builtin)' | FileCheck %s --check-prefix=DENSE
// RUN: %{opt} %s --pass-pipeline='builtin.module(endian-to-builtin,endian-to-tensor-proto)' | sed 's/DT_INT8/DT_QINT8/' | diff - %t.mlir

// The bytecode is frozen, and the same on every host.
// RUN: %{opt} %S/Inputs/tensor-proto.mlirbc | diff - %t.mlir
// RUN: %{opt} %S/Inputs/tensor-proto.mlirbc --emit-bytecode | tail -c +16 > %t.new
// RUN: %if mlir-19 %{ tail -c +16 %S/Inputs/tensor-proto.mlirbc | cmp - %t.new %}

// CHECK: a = [[SAME:#endian.tensor_proto<"dtype: DT_INT16 tensor_shape { dim { size: 2 } } tensor_content: \\22badc\\22"> : tensor<2xi16>]], b = [[SAME]], c = [[SAME]]}
// DENSE-COUNT-3: dense<[24930, 25444]> : tensor<2xi16>
"some.op"() {
  a = #endian.tensor_proto<"dtype: DT_INT16 tensor_shape { dim { size: 2 } } tensor_content: 'badc'">,
  b = #endian.tensor_proto<big "dtype: 5 tensor_shape < dim < size: 2 > > tensor_content: 'abcd'"> : tensor<2xi16>,
  c = #endian.tensor_proto<big "dtype: DT_INT16 tensor_shape { dim { size: 2 } } int_val: [0x6162, 0x6364]">
} : () -> ()

// CHECK: "dtype: DT_COMPLEX64 tensor_shape { } scomplex_val: [1, -0]"
// DENSE: dense<(1.000000e+00,-0.000000e+00)> : tensor<complex<f32>>
"some.op"() {a = #endian.tensor_proto<big "dtype: DT_COMPLEX64 tensor_content: '?\80\\0\\0\80\\0\\0\\0'">} : () -> ()

// CHECK: "dtype: DT_FLOAT tensor_shape { } tensor_content: \22\\001\\000\\300\\177\22"
// DENSE: dense<0x7FC00001> : tensor<f32>
"some.op"() {a = #endian.tensor_proto<"dtype: DT_FLOAT tensor_content: '\01\\0\C0\7F'">} : () -> ()

// CHECK: "dtype: DT_QINT8 tensor_shape { dim { size: 1000000000000 } } int_val: [-3]"> : tensor<1000000000000xi8>
// DENSE: dense<-3> : tensor<1000000000000xi8>
"some.op"() {a = #endian.tensor_proto<"dtype: DT_QINT8 tensor_shape { dim { size: 1000000000000 } } int_val: -3">} : () -> ()

// CHECK: string_val: \22a\22 string_val: \22b\22 string_val: \22b\22"
// DENSE: dense<["a", "b", "b"]> : tensor<3x!tf_type.string>
"some.op"() {a = #endian.tensor_proto<"dtype: DT_STRING tensor_shape { dim { size: 3 } } string_val: ['a', 'b']">} : () -> ()

// CHECK: "dtype: DT_BOOL tensor_shape { dim { size: 2 } } tensor_content: \22\\001\\000\22"
// DENSE: dense<[true, false]> : tensor<2xi1>
"some.op"() {a = #endian.tensor_proto<"dtype: DT_BOOL tensor_shape { dim { size: 2 } } bool_val: [1, 0]">} : () -> ()
