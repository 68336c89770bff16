//===- DenseAttrTest.cpp - Tests of #endian.dense -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Compat.h"
#include "mlir-endian/Dialect/EndianDialect.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "gtest/gtest.h"

using namespace mlir;

namespace {
struct DenseAttrTest : testing::Test {
  DenseAttrTest() { context.loadDialect<endian::EndianDialect>(); }

  ElementsAttr parse(StringRef digits, StringRef type) {
    return cast<ElementsAttr>(parseAttribute(
        ("#endian.dense<\"0x" + digits + "\"> : " + type).str(), &context));
  }

  template <typename T>
  std::vector<T> read(StringRef digits, StringRef type) {
    auto values = parse(digits, type).getValues<T>();
    return {values.begin(), values.end()};
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};
};
} // namespace

TEST_F(DenseAttrTest, IteratesAsNativeTypes) {
  EXPECT_EQ(read<int16_t>("0201FEFF", "tensor<2xi16>"),
            (std::vector<int16_t>{258, -2}));
  EXPECT_EQ(read<uint32_t>("01020304", "tensor<2xui32>"),
            (std::vector<uint32_t>{0x04030201, 0x04030201}));
  EXPECT_EQ(read<bool>("05", "tensor<3xi1>"),
            (std::vector<bool>{true, false, true}));
  EXPECT_EQ(read<double>("000000000000F03F", "tensor<f64>"),
            std::vector<double>{1.0});
  EXPECT_EQ(read<endian::compat::Complex<float>>("0000803F00000040",
                                                 "tensor<complex<f32>>"),
            (std::vector<endian::compat::Complex<float>>{{1, 2}}));
}

TEST_F(DenseAttrTest, IteratesAsArbitraryPrecision) {
  EXPECT_EQ(read<APInt>("010000000000000002", "tensor<i72>")[0],
            APInt(72, "20000000000000001", 16));
  EXPECT_EQ(read<APFloat>("0100807F", "tensor<f32>")[0].bitcastToAPInt(),
            0x7F800001u);
  EXPECT_TRUE(read<APFloat>("00FC0100", "tensor<tf32>")[0].isExactlyValue(1));
  EXPECT_EQ(read<endian::compat::Complex<APInt>>("01000200",
                                                 "tensor<complex<i16>>")[0]
                .imag(),
            2u);
}

TEST_F(DenseAttrTest, IteratesAsAttributes) {
  EXPECT_EQ(read<Attribute>("003C", "tensor<f16>")[0],
            parseAttribute("1.0 : f16", &context));
  EXPECT_EQ(read<Attribute>("0102", "tensor<complex<i8>>")[0],
            parseAttribute("[1 : i8, 2 : i8]", &context));
}

TEST_F(DenseAttrTest, RefusesTypesThatDoNotFit) {
  ElementsAttr attr = parse("01000000", "tensor<ui32>");
  EXPECT_FALSE(attr.try_value_begin<int32_t>());
  EXPECT_FALSE(attr.try_value_begin<uint64_t>());
  EXPECT_FALSE(attr.try_value_begin<float>());
  EXPECT_FALSE(attr.try_value_begin<endian::compat::Complex<APInt>>());
}

TEST_F(DenseAttrTest, EqualValuesAreOneAttribute) {
  EXPECT_EQ(parse("0707", "tensor<2xi4>"), parse("F7", "tensor<2xi4>"));
  EXPECT_TRUE(parse("0707", "tensor<2xi4>").isSplat());
  EXPECT_FALSE(parse("01", "tensor<2xi1>").isSplat());
}
