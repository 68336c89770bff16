// RUN: %reference-mlir-translate --no-implicit-module --serialize-spirv %s -o %t.want
// RUN: mlir-translate --no-implicit-module --serialize-spirv %s -o %t
// RUN: cmp %t.want %t
// RUN: %hexdump < %t | FileCheck %s --check-prefix=BYTES
// RUN: %if host-byteorder-big-endian %{ %stock-mlir-translate --no-implicit-module --serialize-spirv %s | not cmp %t - %}

// RUN: %reference-mlir-translate --deserialize-spirv %t.want > %t.mlir
// RUN: mlir-translate --deserialize-spirv %t.want | diff %t.mlir -
// RUN: FileCheck %s < %t.mlir
// RUN: %if host-byteorder-big-endian %{ not %stock-mlir-translate --deserialize-spirv %t.want %}

// RUN: %if since-mlir-22 %{ rm -rf %t.copies && mkdir %t.copies && mlir-translate --no-implicit-module %s \
// RUN:   --serialize-spirv --spirv-save-validation-files-with-prefix=%t.copies/a -o %t && cmp %t.want %t.copies/a* %}

// A binary that is cut short gets the same error on every host.
// RUN: head -c 64 %t > %t.cut
// RUN: not %reference-mlir-translate --deserialize-spirv %t.cut 2> %t.want.err
// RUN: not mlir-translate --deserialize-spirv %t.cut 2>&1 | diff %t.want.err -

// The magic number, "brighten", and 4294967298.
// BYTES: {{^}}03022307{{.*}}627269676874656E00000000{{.*}}0200000001000000

spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Int64, Float64, Float16, Linkage], [SPV_KHR_storage_buffer_storage_class]> {
  // CHECK-DAG: @count = 4294967298 : i64
  spirv.SpecConstant @count = 4294967298 : i64
  // CHECK-DAG: @scale = 1.500000e+00 : f64
  spirv.SpecConstant @scale = 1.5 : f64
  // CHECK-DAG: linkage_name = "abc"
  spirv.GlobalVariable @in {linkage_attributes = #spirv.linkage_attributes<linkage_name = "abc", linkage_type = <Export>>} : !spirv.ptr<f32, Input>
  spirv.func @brighten() "None" {
    // CHECK-DAG: spirv.Constant dense<[1, -2]> : vector<2xi64>
    %v = spirv.Constant dense<[1, -2]> : vector<2xi64>
    %w = spirv.IAdd %v, %v : vector<2xi64>
    // CHECK-DAG: spirv.GL.Sqrt
    %x = spirv.Constant 0.25 : f16
    %y = spirv.GL.Sqrt %x : f16
    spirv.Return
  }
  // CHECK-DAG: spirv.EntryPoint "Vertex" @brighten, @in
  spirv.EntryPoint "Vertex" @brighten, @in
}
