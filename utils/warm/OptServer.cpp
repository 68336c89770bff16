//===- OptServer.cpp - Makes the real mlir-opt a warm server --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This is a dialect plugin of its own, since that is how code gets hold of the
// tool's registry, and since --stock runs are to be warm too. It is the last
// option of the server's command line, and never returns to the option parser.
//
//===----------------------------------------------------------------------===//

#include "Server.h"

#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

static constexpr char sample[] = R"mlir(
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

/// Run in turn on the sample. One that the tool lacks, or that fails, is no
/// harm.
static constexpr const char *pipelines[] = {
    "cse,canonicalize,symbol-dce",
    "one-shot-bufferize{bufferize-function-boundaries}",
    "convert-linalg-to-loops,convert-vector-to-scf,expand-strided-metadata",
    "lower-affine,convert-scf-to-cf,convert-vector-to-llvm",
    "convert-to-llvm,reconcile-unrealized-casts",
};

static void warmUp(DialectRegistry &registry) {
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.loadAllAvailableDialects();

  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(sample), {});
  std::string output;
  llvm::raw_string_ostream os(output);
  SourceMgrDiagnosticVerifierHandler handler(sources, &context, os);
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(sources, &context);
  if (!module)
    return;
  module->emitError("warm");

  for (const char *pipeline : pipelines) {
    PassManager passes(&context);
    if (succeeded(parsePassPipeline(pipeline, passes, os)))
      (void)passes.run(*module);
    module->print(os);
  }
  module->print(os, OpPrintingFlags().printGenericOpForm().enableDebugInfo());
  output.clear();
  (void)writeBytecodeToFile(*module, os);
  (void)parseSourceString<ModuleOp>(output, &context);
}

static void serve(DialectRegistry *registry) {
  endian::serveIfAsked(
      [&] { warmUp(*registry); },
      [&](int argc, char **argv) {
        return asMainReturnCode(MlirOptMain(
            argc, argv, "MLIR modular optimizer driver\n", *registry));
      });
}

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "EndianWarm", "1", serve};
}
