//===- Utilities.cpp - Three more tools with the repairs ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// mlir-reduce, mlir-query and mlir-lsp-server each need every dialect, which
// is slow to link. So they are one program with three names. They register
// through the C API, since MLIR ships that compiled, while InitAllDialects.h
// takes a minute.
//
//===----------------------------------------------------------------------===//

#include "Host/UpstreamTests.h"
#include "Loader/Repairs.h"
#include "Support/Compat.h"

#include "mlir-c/RegisterEverything.h"
#include "mlir/CAPI/IR.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Query/Matcher/Registry.h"
#include "mlir/Tools/mlir-lsp-server/MlirLspServerMain.h"
#include "mlir/Tools/mlir-query/MlirQueryMain.h"
#include "mlir/Tools/mlir-reduce/MlirReduceMain.h"
#include "llvm/Support/Path.h"

#if ENDIAN_HAS_SLICE_MATCHERS
#include "mlir/Query/Matcher/SliceMatchers.h"
#endif
#if __has_include("llvm/Support/LSP/Protocol.h")
#include "llvm/Support/LSP/Protocol.h"
#else
#include "mlir/Tools/lsp-server-support/Protocol.h"
#endif

using namespace mlir;

static LogicalResult runQuery(int argc, char **argv, MLIRContext &context) {
  query::matcher::Registry matchers;
  matchers.registerMatcher<mlir::detail::AttrOpMatcher (*)(StringRef)>(
      "hasOpAttrName", m_Attr);
  matchers.registerMatcher<mlir::detail::NameOpMatcher (*)(StringRef)>(
      "hasOpName", m_Op);
  matchers.registerMatcher<mlir::detail::constant_op_matcher (*)()>(
      "isConstantOp", m_Constant);
  for (auto [name, matcher] : {std::pair("isNegInfFloat", &m_NegInfFloat),
                               {"isNegZeroFloat", m_NegZeroFloat},
                               {"isOneFloat", m_OneFloat},
                               {"isPosInfFloat", m_PosInfFloat},
                               {"isPosZeroFloat", m_PosZeroFloat},
                               {"isZeroFloat", m_AnyZeroFloat}})
    matchers.registerMatcher(name, matcher);
  for (auto [name, matcher] : {std::pair("isNonZero", &m_NonZero),
                               {"isOne", m_One},
                               {"isZero", m_Zero}})
    matchers.registerMatcher(name, matcher);
#if ENDIAN_HAS_SLICE_MATCHERS
  using namespace query::matcher;
  matchers.registerMatcher("allOf", internal::allOf);
  matchers.registerMatcher("anyOf", internal::anyOf);
  using Any = DynMatcher;
  matchers.registerMatcher("getAllDefinitions", m_GetAllDefinitions<Any>);
  matchers.registerMatcher("getDefinitions", m_GetDefinitions<Any>);
  matchers.registerMatcher("getDefinitionsByPredicate",
                           m_GetDefinitionsByPredicate<Any, Any>);
  matchers.registerMatcher("getUsersByPredicate",
                           m_GetUsersByPredicate<Any, Any>);
#endif
  return mlirQueryMain(argc, argv, context, matchers);
}

static LogicalResult runServer(int argc, char **argv,
                               DialectRegistry &registry) {
#ifdef MLIR_INCLUDE_TESTS
  ::test::registerTestTransformDialectExtension(registry);
  ::test::registerTestDynDialect(registry);
#if __has_include("mlir/Tools/mlir-lsp-server/MlirLspRegistryFunction.h")
  // Upstream's tests ask for no dialects through the name of a file.
  DialectRegistry none;
  return MlirLspServerMain(
      argc, argv, [&](const auto &file) -> DialectRegistry & {
        bool isBare = file.uri().contains("-disable-lsp-registration");
        return isBare ? none : registry;
      });
#endif
#endif
  return MlirLspServerMain(argc, argv, registry);
}

int main(int argc, char **argv) {
  StringRef name = llvm::sys::path::filename(argv[0]);
  DialectRegistry registry;
  mlirRegisterAllDialects(wrap(&registry));
#ifdef MLIR_INCLUDE_TESTS
  ::test::registerTestDialect(registry);
#endif
  endian::registerRepairs(registry);

  if (name == "mlir-lsp-server")
    return failed(runServer(argc, argv, registry));
  MLIRContext context(registry);
  if (name == "mlir-query")
    return failed(runQuery(argc, argv, context));
  mlirRegisterAllPasses();
  return failed(mlirReduceMain(argc, argv, context));
}
