//===- Proofs.cpp - Shows that the hooks work on this MLIR ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Loader/Proofs.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::endian;

static constexpr StringLiteral resourceText = R"(
  module attributes {t.a = dense_resource<w> : tensor<2xi16>} {}
  {-# dialect_resources: { builtin: { w: "0x0200000001000200" } } #-})";

/// What stock MLIR 19 on x86-64 writes, as version 0, for
/// `module attributes {t.a = dense<[1, 2]> : tensor<2xi16>,
///                     t.b = array<i16: 1, 2>} {}`.
static constexpr StringLiteral bytecodeDigits =
    "4d4cef52014d4c495231392e312e3700010b0301010303031d0d05010d1b0b1f0b23070105"
    "0b130241030503050709050525030901000200050723010509010002001f01811b03090104"
    "130501110b0107030101060301050100390909090f116275696c74696e006d6f64756c6500"
    "742e6100742e6200";

static bool isOneAndTwo(ArrayRef<char> data) {
  const int16_t values[] = {1, 2};
  return data.size() == sizeof(values) &&
         !std::memcmp(data.data(), values, sizeof(values));
}

static bool hasRightResource(ModuleOp module) {
  return isOneAndTwo(module->getAttrOfType<DenseResourceElementsAttr>("t.a")
                         .getRawHandle()
                         .getBlob()
                         ->getData());
}

static bool convertsResources(MLIRContext *context) {
  auto module = parseSourceString<ModuleOp>(resourceText, context);
  return module && hasRightResource(*module);
}

static bool convertsBytecode(MLIRContext *context) {
  auto module =
      parseSourceString<ModuleOp>(llvm::fromHex(bytecodeDigits), context);
  return module &&
         isOneAndTwo(
             (*module)->getAttrOfType<DenseElementsAttr>("t.a").getRawData()) &&
         isOneAndTwo(
             (*module)->getAttrOfType<DenseArrayAttr>("t.b").getRawData());
}

namespace {
struct EmptyPass : PassWrapper<EmptyPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(EmptyPass)
  void runOnOperation() override {}
};
} // namespace

/// With no verification, only the hook around a pass can convert the blob.
static bool seesPasses(MLIRContext *context) {
  auto module = parseSourceString<ModuleOp>(
      resourceText, ParserConfig(context, /*verifyAfterParse=*/false));
  PassManager passes(context);
  passes.enableVerifier(false);
  passes.addPass(std::make_unique<EmptyPass>());
  return module && succeeded(passes.run(*module)) && hasRightResource(*module);
}

ArrayRef<Proof> endian::getHookProofs() {
  static const Proof proofs[] = {{"resources", convertsResources},
                                 {"bytecode", convertsBytecode},
                                 {"SPIR-V that passes make", seesPasses}};
  return proofs;
}
