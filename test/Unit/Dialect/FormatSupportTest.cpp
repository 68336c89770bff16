//===- FormatSupportTest.cpp - A tool without the formats -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/FormatSupport.h"

#include "gtest/gtest.h"

using namespace mlir;

// This binary links MLIREndian, but does not register the formats.
TEST(FormatSupport, SaysWhatToLink) {
  MLIRContext context;
  std::string message;
  ScopedDiagnosticHandler handler(
      &context, [&](Diagnostic &diagnostic) { message = diagnostic.str(); });
  EXPECT_EQ(endian::getFormatSupport(
                [&] { return emitError(UnknownLoc::get(&context)); }),
            nullptr);
  EXPECT_TRUE(StringRef(message).contains("registerEndianFormats()"));
}
