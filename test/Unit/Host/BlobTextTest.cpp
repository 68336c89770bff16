//===- BlobTextTest.cpp - Blobs that are printed piecewise ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/BlobText.h"

#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/BuiltinOps.h"
#include "gtest/gtest.h"

#include <random>

using namespace mlir;
using namespace mlir::endian;

namespace {
class BlobText : public testing::Test {
protected:
  std::string print(function_ref<void(AsmResourceBuilder &)> build,
                    OpPrintingFlags flags) {
    AsmState state(*module, flags);
    state.attachResourcePrinter("group",
                                [&](Operation *, AsmResourceBuilder &builder) {
                                  builder.buildBool("before", true);
                                  build(builder);
                                  builder.buildBool("after", true);
                                });
    std::string text;
    llvm::raw_string_ostream os(text);
    module->print(os, state);
    return text;
  }

  /// Compares with what MLIR prints for a copy that is swapped here.
  void expectStockText(size_t width, size_t count, OpPrintingFlags flags = {}) {
    std::vector<char> data(width * count);
    std::generate(data.begin(), data.end(), std::minstd_rand(count));
    std::vector<char> swapped = data;
    for (auto at = swapped.begin(); at != swapped.end(); at += width)
      std::reverse(at, at + width);

    auto ours = [&](AsmResourceBuilder &builder) {
      EXPECT_TRUE(tryPrintSwappedBlob(builder, "w", data, width, 512));
    };
    auto stock = [&](AsmResourceBuilder &builder) {
      builder.buildBlob("w", ArrayRef<char>(swapped), 512);
    };
    EXPECT_TRUE(print(ours, flags) == print(stock, flags))
        << count << " components of " << width << " bytes";
  }

  MLIRContext context;
  OwningOpRef<ModuleOp> module = ModuleOp::create(UnknownLoc::get(&context));
};
} // namespace

TEST_F(BlobText, IsStockTextWhereverAPieceEnds) {
  for (size_t width : {2, 3, 4, 6, 8})
    for (size_t count : {0, 1, 2048, 2049, 8192, 20000})
      expectStockText(width, count);
}

TEST_F(BlobText, IsElidedAtStockLength) {
  for (int64_t limit : {27, 28})
    expectStockText(4, 2, OpPrintingFlags().elideLargeResourceString(limit));
}

TEST_F(BlobText, LeavesTheBytecodeWriterAlone) {
  std::optional<bool> wasPrinted;
  BytecodeWriterConfig config;
  config.attachResourcePrinter(
      "group", [&](Operation *, AsmResourceBuilder &builder) {
        wasPrinted = tryPrintSwappedBlob(builder, "w", {1, 2}, 2, 2);
      });
  ASSERT_TRUE(succeeded(writeBytecodeToFile(*module, llvm::nulls(), config)));
  EXPECT_EQ(wasPrinted, false);
}
