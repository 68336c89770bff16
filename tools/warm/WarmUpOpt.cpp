//===- WarmUpOpt.cpp - Warms mlir-opt -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "WarmUp.h"

#include "Host/HostOptions.h"

#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir;

static constexpr char loweringSample[] = R"mlir(
#rows = affine_map<(i, j) -> (i, j)>
func.func private @sink(memref<?xf32, strided<[?], offset: ?>>, vector<4xi32>)
func.func @tensors(%a: tensor<4x?xf32>, %i: index) -> tensor<2x2xf32> {
  %c = arith.constant dense<[[1.0, 2.5], [3.0, 4.0]]> : tensor<2x2xf32>
  %s = tensor.extract_slice %a[0, %i] [2, 2] [1, 1]
      : tensor<4x?xf32> to tensor<2x2xf32>
  %e = tensor.empty() : tensor<2x2xf32>
  %m = linalg.matmul ins(%s, %c : tensor<2x2xf32>, tensor<2x2xf32>)
      outs(%e : tensor<2x2xf32>) -> tensor<2x2xf32>
  %r = linalg.generic
      {indexing_maps = [#rows, #rows], iterator_types = ["parallel", "parallel"]}
      ins(%m : tensor<2x2xf32>) outs(%e : tensor<2x2xf32>) {
  ^bb0(%x: f32, %y: f32):
    %z = math.sqrt %x : f32
    linalg.yield %z : f32
  } -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}
func.func @loops(%n: index, %b: i1) -> f32 attributes {note = "warm"} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %m = memref.alloc(%n) : memref<?xf32>
  affine.for %i = 0 to %n {
    affine.store %zero, %m[%i floordiv 2 + 1] : memref<?xf32>
  }
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%s = %zero) -> f32 {
    %j = arith.addi %i, %c0 : index
    %v = vector.transfer_read %m[%j], %zero : memref<?xf32>, vector<4xf32>
    %t = vector.reduction <add>, %v, %s : vector<4xf32> into f32
    scf.yield %t : f32
  }
  %r = scf.if %b -> f32 {
    %x = memref.load %m[%c1] : memref<?xf32>
    scf.yield %x : f32
  } else {
    %x = func.call @loops(%c1, %b) : (index, i1) -> f32
    scf.yield %x : f32
  }
  cf.cond_br %b, ^end(%sum : f32), ^end(%r : f32)
^end(%result: f32):
  return %result : f32
}
)mlir";

static constexpr char transformSample[] = R"mlir(
func.func @f(%a: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %r = linalg.matmul ins(%a, %a : tensor<2x2xf32>, tensor<2x2xf32>)
      outs(%a : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(
      %root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root
        : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [1]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.structured.vectorize %tile : !transform.any_op
    %func = transform.structured.match ops{["func.func"]} in %root
        : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %func {
      transform.apply_patterns.canonicalization
      transform.apply_patterns.vector.lower_multi_reduction
      transform.apply_patterns.vector.lower_transpose
    } : !transform.any_op
    transform.yield
  }
}
)mlir";

static constexpr char sparseSample[] = R"mlir(
#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
func.func @f(%a: tensor<4x4xf32, #csr>, %b: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<4x4xf32, #csr>, tensor<4x4xf32>)
      outs(%b : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %r : tensor<4x4xf32>
}
)mlir";

static constexpr char gpuSample[] = R"mlir(
func.func @f(%m: memref<4xf32>, %n: index) {
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n)
      threads(%x, %y, %z) in (%g = %n, %h = %n, %i = %n) {
    %v = memref.load %m[%x] : memref<4xf32>
    %w = arith.addf %v, %v : f32
    memref.store %w, %m[%x] : memref<4xf32>
    gpu.terminator
  }
  return
}
)mlir";

static constexpr char faultySample[] = R"mlir(
%0 = "arith.addi"(%0, %0) : (i32, i32) -> i64
// -----
func.func @f(%a)
)mlir";

void endian::warmUpOpt(DialectRegistry &registry) {
  // Loading the same plugins again changes nothing, and every command does it.
  std::vector<std::string> words = host::getPassPluginOptions();
  words.insert(words.begin(), "mlir-opt");
  SmallVector<char *> arguments;
  for (std::string &word : words)
    arguments.push_back(word.data());
  registerAndParseCLIOptions(arguments.size(), arguments.data(), "", registry);

  MLIRContext(registry, MLIRContext::Threading::DISABLED)
      .loadAllAvailableDialects();

  // A sample or a pass that this version of MLIR rejects does no harm.
  auto run = [&](StringRef input, StringRef pipeline, bool bytecode = false) {
    MlirOptMainConfig config;
    config.splitInputFile().emitBytecode(bytecode).setPassPipelineSetupFn(
        [&](PassManager &passes) {
          return parsePassPipeline(pipeline, passes);
        });
    std::string output;
    llvm::raw_string_ostream os(output);
    (void)MlirOptMain(os, llvm::MemoryBuffer::getMemBufferCopy(input), registry,
                      config);
    return output;
  };
  run(faultySample, "cse");
  run(run(loweringSample, "inline,cse,canonicalize,symbol-dce", true),
      "one-shot-bufferize{bufferize-function-boundaries},"
      "convert-linalg-to-affine-loops,func.func(affine-loop-fusion),"
      "convert-vector-to-scf,expand-strided-metadata,lower-affine,"
      "convert-scf-to-cf,convert-vector-to-llvm,convert-to-llvm,"
      "reconcile-unrealized-casts");
  run(loweringSample, "convert-arith-to-spirv,convert-func-to-spirv");
  run(transformSample, "transform-interpreter");
  run(sparseSample, "linalg-generalize-named-ops,sparse-reinterpret-map,"
                    "sparsification,sparse-tensor-codegen");
  run(gpuSample, "gpu-kernel-outlining,gpu.module(convert-gpu-to-nvvm)");
}
