// DEFINE: %{flags} = --gpu-module-to-binary
// DEFINE: %{check} = %reference-mlir-opt %s %{flags} > %t.want 2>&1 && mlir-opt %s %{flags} > %t 2>&1 \
// DEFINE:   && cmp %t.want %t
// RUN: %{check}
// RUN: FileCheck %s < %t
// RUN: %if host-byteorder-big-endian %{ %stock-mlir-opt %s %{flags} | not FileCheck %s %}

// REDEFINE: %{flags} = --gpu-module-to-binary --cse --verify-each=0 --mlir-print-ir-after-all
// RUN: %{check}
// REDEFINE: %{flags} = --gpu-module-to-binary --log-actions-to=%t.log --emit-bytecode
// RUN: %{check}

// Without verification, nothing would convert what a hidden pass makes.
// RUN: %if host-byteorder-big-endian %{ not mlir-opt %s %{flags} --verify-each=0 -o %t 2>&1 \
// RUN:   | grep "error: a SPIR-V binary is in this host's byte order" %}

module attributes {gpu.container_module} {
  // A binary that comes with the input is left as it is, whatever its order.
  // CHECK: gpu.binary @given {{.*}}"\07#\02\03\00\01\00\00"
  gpu.binary @given [#gpu.object<#spirv.target_env<#spirv.vce<v1.0, [Shader], []>, #spirv.resource_limits<>>, "\07#\02\03\00\01\00\00">]

  // CHECK: gpu.binary @m {{.*}}"\03\02#\07{{.*}}count\00{{.*}}\02\00\00\00\01\00\00\00"
  gpu.module @m [#spirv.target_env<#spirv.vce<v1.0, [Shader, Int64], []>, #spirv.resource_limits<>>] {
    spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Int64], []> {
      spirv.SpecConstant @count = 4294967298 : i64
    }
  }
}
