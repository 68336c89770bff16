//===- InternalsTest.cpp - What the hooks assume of MLIR ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/DialectInterfaces.h"
#include "Host/PassWatch.h"
#include "Host/Redirect.h"
#include "Host/RootVerification.h"
#include "Loader/Repairs.h"
#include "Support/Compat.h"

#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "gtest/gtest.h"

using namespace mlir;
using namespace mlir::endian;
using namespace mlir::endian::host;

static int numRoots;

TEST(Internals, BothParsersVerifyARootModule) {
  MLIRContext context;
  hookRootVerification(*context.getLoadedDialect<BuiltinDialect>(),
                       [](Operation *) {
                         ++numRoots;
                         return success();
                       });
  numRoots = 0;
  auto module =
      parseSourceString<ModuleOp>("module @a { module {} }", &context);
  ASSERT_TRUE(module);
  EXPECT_EQ(numRoots, 1);
  // The replaced model is still that of a module.
  EXPECT_EQ(module->getSymName(), "a");
  EXPECT_TRUE(isa<SymbolOpInterface>(module->getOperation()));

  std::string bytecode;
  llvm::raw_string_ostream os(bytecode);
  ASSERT_TRUE(succeeded(writeBytecodeToFile(*module, os)));
  EXPECT_TRUE(parseSourceString<ModuleOp>(bytecode, &context));
  EXPECT_EQ(numRoots, 2);

  ScopedDiagnosticHandler ignore(&context, [](Diagnostic &) {});
  EXPECT_FALSE(
      parseSourceString<ModuleOp>("module attributes {a} {}", &context));
}

TEST(Internals, AWrappedInterfaceIsTheOneInUse) {
  struct Wrapper : OpAsmDialectInterface {
    Wrapper(std::unique_ptr<OpAsmDialectInterface> stock)
        : OpAsmDialectInterface(stock->getDialect()) {}
    using OpAsmDialectInterface::getAlias;
    AliasResult getAlias(Type, raw_ostream &os) const override {
      os << "wrapped";
      return AliasResult::FinalAlias;
    }
  };
  MLIRContext context;
  wrapInterface<OpAsmDialectInterface>(
      *context.getLoadedDialect<BuiltinDialect>(),
      [](auto stock) { return std::make_unique<Wrapper>(std::move(stock)); });
  std::string text;
  llvm::raw_string_ostream os(text);
  parseSourceString<ModuleOp>("module attributes {t.a = i8} {}", &context)
      ->print(os);
  EXPECT_NE(text.find("!wrapped = i8"), std::string::npos) << text;
}

static volatile long sink;

/// Long enough to hold any processor's jump.
__attribute__((noinline)) static long original(long a, long b) {
  for (long i = 0; i != a; ++i)
    sink = sink * b + i * i / (b + sink);
  return a + b;
}

TEST(Internals, RedirectKeepsArgumentsAndResult) {
  long (*volatile call)(long, long) = original;
  EXPECT_EQ(call(5, 3), 8);
  ASSERT_EQ(llvm::toString(redirect(
                original, +[](long a, long b) { return a - b; })),
            "");
  EXPECT_EQ(call(5, 3), 2);
}

__attribute__((noinline)) static long tiny(long a, long) { return a; }

TEST(Internals, RedirectLeavesAFunctionThatIsTooShort) {
  long (*volatile call)(long, long) = tiny;
  EXPECT_EQ(llvm::toString(redirect(
                tiny, +[](long, long b) { return b; })),
            "the function is not known to be long enough for a jump");
  EXPECT_EQ(call(5, 3), 5);
}

TEST(Internals, PassWatchKnowsWhenItIsDisplaced) {
  MLIRContext context;
  auto nothing = [](const Pass &, Operation *) {};
  PassWatch first(&context, nothing, nothing),
      second(&context, nothing, nothing);
  EXPECT_TRUE(first.seesEveryPass());
  EXPECT_FALSE(second.seesEveryPass());
  context.registerActionHandler(nullptr);
  EXPECT_FALSE(first.seesEveryPass());
}

/// This also runs the replacements on a little-endian host.
TEST(Internals, EveryWayToBuildTF32IsRepaired) {
  MLIRContext context;
  ASSERT_EQ(llvm::toString(repairHexLiterals(&context)), "");
  if (compat::hasPaddedTF32) {
    ASSERT_EQ(llvm::toString(repairTF32(&context)), "");
  }
  auto tf32 = FloatTF32Type::get(&context);
  auto type = RankedTensorType::get({2}, tf32);
  APFloat one(tf32.getFloatSemantics(), "1"),
      half(tf32.getFloatSemantics(), "0.5");
  auto expectValues = [&](DenseElementsAttr attr, APFloat a, APFloat b) {
    EXPECT_TRUE(attr.getValues<APFloat>()[0].bitwiseIsEqual(a));
    EXPECT_TRUE(attr.getValues<APFloat>()[1].bitwiseIsEqual(b));
  };

  auto floats = DenseElementsAttr::get(type, ArrayRef<APFloat>{one, half});
  expectValues(floats, one, half);
  EXPECT_EQ(floats, DenseElementsAttr::get(
                        type, ArrayRef<Attribute>{FloatAttr::get(tf32, one),
                                                  FloatAttr::get(tf32, half)}));
  expectValues(
      floats.mapValues(tf32,
                       [](const APFloat &x) { return (-x).bitcastToAPInt(); }),
      -one, -half);

  auto bools = DenseElementsAttr::get(type.clone(IntegerType::get(&context, 1)),
                                      ArrayRef<bool>{true, false});
  EXPECT_EQ(floats, bools.mapValues(tf32, [&](const APInt &x) {
    return (x.isZero() ? half : one).bitcastToAPInt();
  }));
  EXPECT_EQ(DenseElementsAttr::get(bools.getType(),
                                   Attribute(BoolAttr::get(&context, true))),
            DenseElementsAttr::get(bools.getType(), true));

  auto complex =
      DenseElementsAttr::get(RankedTensorType::get({}, ComplexType::get(tf32)),
                             compat::Complex<APFloat>(one, half));
  EXPECT_TRUE(
      complex.getValues<compat::Complex<APFloat>>()[0].imag().bitwiseIsEqual(
          half));
}
