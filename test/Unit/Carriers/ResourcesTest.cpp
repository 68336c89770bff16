//===- ResourcesTest.cpp - Blobs as a pass sees them ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Carriers/Resources/BlobViews.h"
#include "Support/Compat.h"
#include "mlir-endian/BlobMemory.h"
#include "mlir-endian/CAPI.h"
#include "mlir-endian/Register.h"

#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SourceMgr.h"
#include "gtest/gtest.h"

#include <random>

using namespace mlir;
using namespace mlir::endian;

MLIR_ENDIAN_STATE_BLOB_MEMORY(host);

namespace {
/// Runs with files of each order, one of which is foreign on any host.
class Resources : public testing::TestWithParam<const char *> {
protected:
  Resources() {
    setOrder(GetParam());
    mlirEndianRegisterInContext({&context});
    context.allowUnregisteredDialects();
  }
  ~Resources() override { setOrder("little"); }

  static void setOrder(const char *order) {
    EXPECT_TRUE(mlirEndianSetOption("endian-blob-input", order));
    EXPECT_TRUE(mlirEndianSetOption("endian-blob-output", order));
  }

  template <typename T>
  T pick(T little, T big) {
    return GetParam() == StringRef("little") ? little : big;
  }

  /// The blob `w` holds the bytes 1 to 8.
  void parse(StringRef operations, bool verifies = true) {
    module = parseSourceString<ModuleOp>(
        operations.str() + R"({-# dialect_resources: { builtin: {
                                w: "0x080000000102030405060708" } } #-})",
        ParserConfig(&context, verifies));
    ASSERT_TRUE(module);
  }

  Operation &getOp() { return module->getBody()->front(); }

  template <typename T>
  static T getFirst(Attribute attr) {
    return cast<DenseResourceElementsAttr>(attr)
        .getRawHandle()
        .getBlob()
        ->getDataAs<T>()[0];
  }

  void expectInText(StringRef part) {
    std::string text;
    llvm::raw_string_ostream os(text);
    module->print(os);
    EXPECT_EQ(StringRef(text).count(part), 1u) << text;
  }

  uint16_t first16 = pick(0x0201, 0x0102);
  uint32_t first32 = pick(0x04030201, 0x01020304);
  uint64_t first64 = pick(0x0807060504030201, 0x0102030405060708);
  MLIRContext context;
  OwningOpRef<ModuleOp> module;
};
} // namespace

INSTANTIATE_TEST_SUITE_P(Order, Resources, testing::Values("little", "big"));

TEST_P(Resources, EachViewHasItsOwnWidthWhereverItSits) {
  parse(R"("t.op"() <{p = dense_resource<w> : tensor<4xi16>}> {
             nested = [dense_resource<w> : tensor<1xcomplex<f32>>],
             bytes = dense_resource<w> : tensor<8xi8>
           } : () -> tensor<1xf32, dense_resource<w> : tensor<1xindex>>)");
  auto properties = cast<DictionaryAttr>(getOp().getPropertiesAsAttribute());
  auto result = cast<RankedTensorType>(getOp().getResultTypes()[0]);
  EXPECT_EQ(getFirst<uint16_t>(properties.get("p")), first16);
  EXPECT_EQ(getFirst<uint32_t>(getOp().getAttrOfType<ArrayAttr>("nested")[0]),
            first32);
  EXPECT_EQ(getFirst<uint8_t>(getOp().getAttr("bytes")), 1);
  EXPECT_EQ(getFirst<uint64_t>(result.getEncoding()), first64);
  expectInText(R"(w: "0x080000000102030405060708")");
}

TEST_P(Resources, OneCallConvertsWhatWasNotVerified) {
  parse(R"("t.op"() {a = dense_resource<w> : tensor<2xi32>} : () -> ())",
        /*verifies=*/false);
  ASSERT_TRUE(mlirEndianConvertResources({&getOp()}));
  ASSERT_TRUE(succeeded(convertResources(*module)));
  EXPECT_EQ(getFirst<uint32_t>(getOp().getAttr("a")), first32);
}

TEST_P(Resources, TextIsTheSameWhereverAPieceOfItEnds) {
  for (size_t width : {2, 3, 6, 8, 10})
    for (size_t count : {1, 2048, 2049, 20000}) {
      std::string data(width * count, 0);
      std::generate(data.begin(), data.end(), std::minstd_rand(count));
      std::string blob = "\"0x08000000" + llvm::toHex(data) + '"';
      module = parseSourceString<ModuleOp>(
          "module attributes {t.a = dense_resource<w> : tensor<" +
              std::to_string(count) + "xi" + std::to_string(8 * width) +
              ">} {} {-# dialect_resources: { builtin: { w: " + blob + "}} #-}",
          &context);
      ASSERT_TRUE(module);
      expectInText(blob);
    }
}

TEST_P(Resources, BytecodeBlobsAreReadOnlyAndStayWhole) {
  parse(R"("t.op"() {a = dense_resource<w> : tensor<2xi32>,
                     b = dense_resource<w> : tensor<4xi16>} : () -> ())");
  std::string bytecode;
  llvm::raw_string_ostream os(bytecode);
  ASSERT_TRUE(succeeded(writeBytecodeToFile(*module, os)));

  auto sources = std::make_shared<llvm::SourceMgr>();
  sources->AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(bytecode),
                              {});
  module = parseSourceFile<ModuleOp>(sources, &context);
  ASSERT_TRUE(module);
  EXPECT_EQ(getFirst<uint32_t>(getOp().getAttr("a")), first32);
  EXPECT_EQ(getFirst<uint16_t>(getOp().getAttr("b")), first16);
  EXPECT_EQ(sources->getMemoryBuffer(1)->getBuffer(), bytecode);
  expectInText(R"("0x080000000102030405060708")");
}

TEST_P(Resources, APassMayChangeCloneOrReplaceABlob) {
  parse(R"("t.op"() {a = dense_resource<w> : tensor<2xi32>} : () -> ())");
  auto attr = getOp().getAttrOfType<DenseResourceElementsAttr>("a");
  DenseResourceElementsHandle handle = attr.getRawHandle();

  reinterpret_cast<uint32_t *>(handle.getBlob()->getMutableData().data())[1] =
      9;
  StringRef changed = pick("0102030409000000\"", "0102030400000009\"");
  expectInText(changed);

  getOp().setAttr("clone", DenseResourceElementsAttr::get(
                               attr.getType(), "clone",
                               HeapAsmResourceBlob::allocateAndCopyWithAlign(
                                   handle.getBlob()->getData(), 8)));
  expectInText(("clone: \"0x08000000" + changed).str());

  handle.getResource()->setBlob(
      HeapAsmResourceBlob::allocateAndCopyInferAlign<uint16_t>({1, 2}));
  getOp().setAttr(
      "a", DenseResourceElementsAttr::get(
               attr.getType().clone(IntegerType::get(&context, 16)), handle));
  expectInText(pick("w: \"0x0200000001000200\"", "w: \"0x0200000000010002\""));
}

TEST_P(Resources, AViewThatAPassAddsIsRightForTheNextPass) {
  parse(R"("t.op"() {a = dense_resource<w> : tensor<2xi32>} : () -> ())");
  auto attr = getOp().getAttrOfType<DenseResourceElementsAttr>("a");
  getOp().setAttr(
      "a", DenseResourceElementsAttr::get(
               RankedTensorType::get({4}, IntegerType::get(&context, 16)),
               attr.getRawHandle()));
  ASSERT_TRUE(succeeded(verify(*module)));
  EXPECT_EQ(getFirst<uint16_t>(getOp().getAttr("a")), first16);
  expectInText(R"(w: "0x080000000102030405060708")");
}

#if ENDIAN_HAS_TRANSIENT_SCOPES
TEST_P(Resources, EachTransientScopeStartsAfresh) {
  for (int round = 0; round != 3; ++round) {
    MLIRContext::TransientScope scope(context);
    parse(R"("t.op"() {a = dense_resource<w> : tensor<2xi32>,
                       b = dense_resource<w> : tensor<4xi16>} : () -> ())");
    EXPECT_EQ(getFirst<uint32_t>(getOp().getAttr("a")), first32);
    EXPECT_EQ(getFirst<uint16_t>(getOp().getAttr("b")), first16);
    module = nullptr;
  }
}
#endif
