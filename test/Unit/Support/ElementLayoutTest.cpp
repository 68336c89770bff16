//===- ElementLayoutTest.cpp - How elements are stored --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/ElementLayout.h"
#include "Support/Compat.h"
#include "Support/Swap.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "gtest/gtest.h"

#include <random>

using namespace mlir;
using namespace mlir::endian;
using llvm::endianness;

TEST(ElementLayout, Sizes) {
  MLIRContext context;
  Builder b(&context);
  auto getSize = [](Type type, uint64_t count) {
    return ElementLayout::get(type)->getStorageBytes(count);
  };
  EXPECT_EQ(getSize(b.getI1Type(), 9), compat::hasPackedI1 ? 2u : 9u);
  EXPECT_EQ(ElementLayout::getPortable(b.getI1Type())->getStorageBytes(9), 2u);
  EXPECT_EQ(getSize(ComplexType::get(b.getI1Type()), 9), 18u);
  EXPECT_EQ(getSize(b.getIntegerType(17), 2), 6u);
  EXPECT_EQ(getSize(b.getIndexType(), 2), 16u);
  EXPECT_EQ(getSize(VectorType::get({3}, b.getF80Type()), 2), 60u);
  EXPECT_EQ(getSize(b.getI64Type(), uint64_t(1) << 62), std::nullopt);
  EXPECT_FALSE(ElementLayout::get(b.getNoneType()));
}

/// The hooks rely on this codec agreeing with the host's own storage.
TEST(ElementLayout, AgreesWithDenseElementsAttr) {
  MLIRContext context;
  std::mt19937_64 random(1);
  for (unsigned bits = 1; bits != 300; ++bits) {
    SCOPED_TRACE(bits);
    Type type = IntegerType::get(&context, bits);
    ElementLayout layout = *ElementLayout::get(type);
    uint64_t words[] = {random() | 1, random(), random(), random(), random()};
    APInt values[] = {APInt(bits, 0), APInt(bits, words), APInt(bits, 1)};
    ArrayRef<char> stock =
        DenseElementsAttr::get(RankedTensorType::get({3}, type),
                               ArrayRef<APInt>(values))
            .getRawData();

    for (endianness order : {endianness::little, endianness::big}) {
      std::vector<char> data(*layout.getStorageBytes(3));
      for (size_t i = 0; i != 3; ++i)
        layout.writeComponent(data, i, values[i], order);
      EXPECT_EQ(layout.readComponent(data, 1, order), values[1]);
      convertDenseStorage(data, data, layout.getComponentBytes(), order);
      convertDenseStorage(data, data, layout.getComponentBytes(),
                          endianness::native);
      EXPECT_EQ(data, stock.vec());
    }
  }
}
