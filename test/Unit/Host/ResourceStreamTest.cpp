//===- ResourceStreamTest.cpp - The printer's private builder -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/ResourceStream.h"
#include "Support/Compat.h"

#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/BuiltinOps.h"
#include "gtest/gtest.h"

using namespace mlir;
using namespace mlir::endian;

namespace {
class ResourceStream : public testing::Test {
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

  static bool stream(AsmResourceBuilder &builder) {
    return host::tryStreamResource(builder, "w", [](raw_ostream &os) {
      os << "\"0x02000000"
         << "0102\"";
    });
  }

  MLIRContext context;
  OwningOpRef<ModuleOp> module = ModuleOp::create(UnknownLoc::get(&context));
};
} // namespace

TEST_F(ResourceStream, IsStockTextAndIsElidedAtStockLength) {
  auto stock = [](AsmResourceBuilder &builder) {
    builder.buildBlob("w", {1, 2}, 2);
  };
  auto ours = [&](AsmResourceBuilder &builder) {
    bool wasPrinted = stream(builder);
    EXPECT_EQ(wasPrinted, compat::isTextBuilderChecked);
    if (!wasPrinted)
      stock(builder);
  };
  for (int64_t limit : {15, 16, 1000}) {
    auto flags = OpPrintingFlags().elideLargeResourceString(limit);
    EXPECT_EQ(print(ours, flags), print(stock, flags)) << limit;
  }
}

TEST_F(ResourceStream, LeavesTheBytecodeWriterAlone) {
  std::optional<bool> wasPrinted;
  BytecodeWriterConfig config;
  config.attachResourcePrinter("group",
                               [&](Operation *, AsmResourceBuilder &builder) {
                                 wasPrinted = stream(builder);
                               });
  ASSERT_TRUE(succeeded(writeBytecodeToFile(*module, llvm::nulls(), config)));
  EXPECT_EQ(wasPrinted, false);
}
