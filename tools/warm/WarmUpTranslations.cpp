//===- WarmUpTranslations.cpp - Warms mlir-translate ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "WarmUp.h"

#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/MLIRContext.h"
#include "mlir/Tools/mlir-translate/Translation.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

static constexpr char llvmDialectSample[] = R"mlir(
llvm.mlir.global internal constant @table(dense<[1, 2]> : tensor<2xi32>)
    : !llvm.array<2 x i32>
llvm.func @sink(!llvm.struct<(i32, f32)>, ...)
llvm.func @f(%n: i32, %x: f32) -> f32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %table = llvm.mlir.addressof @table : !llvm.ptr
  llvm.br ^loop(%one : i32)
^loop(%i: i32):
  %at = llvm.getelementptr %table[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  %step = llvm.load %at : !llvm.ptr -> i32
  %next = llvm.add %i, %step : i32
  llvm.store %next, %slot : i32, !llvm.ptr
  %more = llvm.icmp "slt" %next, %n : i32
  llvm.cond_br %more, ^loop(%next : i32), ^end
^end:
  %root = llvm.intr.sqrt(%x) : (f32) -> f32
  %again = llvm.call @f(%n, %root) : (i32, f32) -> f32
  llvm.return %again : f32
}
)mlir";

static constexpr char spirvSample[] = R"mlir(
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
  spirv.func @f(%x: f32) -> f32 "None" {
    %c = spirv.Constant 2.0 : f32
    %y = spirv.FMul %x, %c : f32
    spirv.ReturnValue %y : f32
  }
}
)mlir";

void endian::warmUpTranslations(
    const llvm::StringMap<Translation *> &translations) {
  auto translate = [&](StringRef name, StringRef input) {
    MLIRContext context(MLIRContext::Threading::DISABLED);
    ScopedDiagnosticHandler ignore(&context, [](Diagnostic &) {});
    auto sources = std::make_shared<llvm::SourceMgr>();
    sources->AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(input),
                                {});
    std::string output;
    llvm::raw_string_ostream os(output);
    if (Translation *translation = translations.lookup(name))
      (void)(*translation)(sources, os, &context);
    return output;
  };
  translate("import-llvm", translate("mlir-to-llvmir", llvmDialectSample));
  translate("test-spirv-roundtrip", spirvSample);
  translate("mlir-to-cpp", "func.func @f() { return }");
}
