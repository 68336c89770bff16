//===- LayoutsTest.cpp - Declared layouts ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Carriers/Layouts.h"

#include "mlir/AsmParser/AsmParser.h"
#include "gtest/gtest.h"

#include <cstring>

using namespace mlir;
using namespace mlir::endian;

TEST(Layouts, ASizeIsCheckedWhateverTheElement) {
  MLIRContext context;
  auto fit = [&](StringRef type, size_t size) {
    return fitLayout(ByteLayout::ofElements(parseType(type, &context)), size);
  };
  for (auto [type, size, width] : {std::tuple("tensor<2xi32>", 8, 4u),
                                   {"tensor<?xcomplex<f32>>", 16, 4},
                                   {"i16", 6, 2},
                                   {"tensor<9xi1>", 2, 1},
                                   {"tensor<9xi1>", 9, 1},
                                   {"tensor<3xi4>", 3, 1}}) {
    EXPECT_EQ(fit(type, size).fault, "") << type;
    EXPECT_EQ(fit(type, size).swap.componentBytes, width) << type;
  }
  for (auto [type, size] : {std::pair("tensor<2xi8>", 8),
                            {"tensor<9xi1>", 4},
                            {"tensor<4xi4>", 2},
                            {"tensor<?xi32>", 6},
                            {"tensor<2xi0>", 2},
                            {"tensor<2xi16>", 8}}) {
    EXPECT_FALSE(fit(type, size).isUsable()) << type;
    EXPECT_FALSE(fit(type, size).swap.changesBytes()) << type;
  }
  Fit splat = fit("tensor<2xindex>", 8);
  EXPECT_TRUE(splat.isTolerated && splat.swap.componentBytes == 8);
  EXPECT_EQ(splat.fault, "has 8 bytes, which do not fit tensor<2xindex>");
}

TEST(Layouts, AWideNumberIsMirroredWhole) {
  std::string bytes = "0123456789abcdef";
  MutableArrayRef<char> data(bytes.data(), bytes.size());
  fitLayout(ByteLayout::ofNumbers(16), 16)
      .swap.apply(data, data, /*repair=*/"");
  EXPECT_EQ(bytes, "fedcba9876543210");
}

TEST(Layouts, ConvertBytesGivesHostValuesOrFails) {
  char bytes[] = {1, 2, 0, 0};
  EXPECT_TRUE(failed(convertBytes(bytes, ByteLayout())));
  EXPECT_TRUE(failed(convertBytes(bytes, ByteLayout::ofNumbers(3))));
  ASSERT_TRUE(succeeded(convertBytes(bytes, ByteLayout::ofNumbers(4))));
  uint32_t value;
  std::memcpy(&value, bytes, sizeof(value));
  EXPECT_EQ(value, 0x201u);
}
