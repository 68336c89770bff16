//===- BeforeExportTest.cpp - A tool without the lowering library ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/BeforeExport.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "gtest/gtest.h"

using namespace mlir;

TEST(BeforeExport, NamesEachCastThatItCannotLegalize) {
  MLIRContext context;
  context.allowUnregisteredDialects();
  auto module = parseSourceString<ModuleOp>(
      R"(%0 = "t.source"() : () -> i32
         %1 = "llvm.bitcast"(%0) : (i32) -> f32
         %2 = "llvm.bitcast"(%0) : (i32) -> vector<1xf32>
         %3 = "llvm.bitcast"(%0) {endian.guarded} : (i32) -> vector<4xi8>
         %4 = "llvm.bitcast"(%0) : (i32) -> vector<4xi8>
         %5 = "llvm.bitcast"(%4) : (vector<4xi8>) -> vector<2xi16>)",
      &context);
  ASSERT_TRUE(module);

  std::vector<unsigned> lines;
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &error) {
    lines.push_back(cast<FileLineColLoc>(error.getLocation()).getLine());
    EXPECT_TRUE(StringRef(error.str()).contains("link MLIREndianLowering"));
  });
  EXPECT_TRUE(failed(endian::legalizeBeforeExport(*module)));
  EXPECT_EQ(lines, (std::vector<unsigned>{5, 6}));
}
