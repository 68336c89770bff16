// MLIR 20 removed these passes. The second puts the binary into a global.
// REQUIRES: mlir-19

// DEFINE: %{flags} = %s --convert-gpu-launch-to-vulkan-launch --finalize-memref-to-llvm \
// DEFINE:   --llvm-request-c-wrappers --convert-func-to-llvm --launch-func-to-vulkan
// RUN: %reference-mlir-opt %{flags} > %t.want
// RUN: mlir-opt %{flags} | diff %t.want -
// RUN: mlir-opt %{flags} --verify-each=0 | FileCheck %s
// RUN: %if host-byteorder-big-endian %{ %stock-mlir-opt %{flags} | not FileCheck %s %}

// CHECK: @SPIRV_BIN("\03\02#\07{{.*}}kernel\00
module attributes {gpu.container_module} {
  spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
    spirv.func @kernel() "None" { spirv.Return }
    spirv.EntryPoint "GLCompute" @kernel
  }
  gpu.module @kernels {
    gpu.func @kernel(%data: memref<4xf32>) kernel { gpu.return }
  }
  func.func @main(%data: memref<4xf32>, %n: index) {
    gpu.launch_func @kernels::@kernel blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%data : memref<4xf32>)
    return
  }
}
