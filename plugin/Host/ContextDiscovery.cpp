//===- ContextDiscovery.cpp - Finds a tool's contexts ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/ContextDiscovery.h"

#include "Host/Redirect.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::endian;

using SharedSources = std::shared_ptr<llvm::SourceMgr>;

static void (*contextHook)(MLIRContext *);

static ModuleOp createModule(Location location, std::optional<StringRef> name) {
  contextHook(location.getContext());
  OpBuilder builder(location.getContext());
  OperationState state(location, ModuleOp::getOperationName());
  ModuleOp::build(builder, state, name);
  return cast<ModuleOp>(builder.create(state));
}

static LogicalResult read(llvm::MemoryBufferRef file, Block *block,
                          const ParserConfig &config,
                          const SharedSources &owner) {
  contextHook(config.getContext());
  if (!isBytecode(file))
    return emitError(FileLineColLoc::get(config.getContext(),
                                         file.getBufferIdentifier(),
                                         /*line=*/0, /*column=*/0),
                     "input buffer is not an MLIR bytecode file");
  return BytecodeReader(file, config, /*lazyLoad=*/false, owner)
      .readTopLevel(block);
}

static LogicalResult readBuffer(llvm::MemoryBufferRef file, Block *block,
                                const ParserConfig &config) {
  return read(file, block, config, nullptr);
}

static LogicalResult readSources(const SharedSources &sources, Block *block,
                                 const ParserConfig &config) {
  return read(*sources->getMemoryBuffer(sources->getMainFileID()), block,
              config, sources);
}

/// Parses text, and then broken bytecode in both of the ways.
static bool isHookCalled() {
  static unsigned numCalls;
  contextHook = [](MLIRContext *) { ++numCalls; };
  MLIRContext context(MLIRContext::Threading::DISABLED);
  ScopedDiagnosticHandler ignore(&context, [](Diagnostic &) {});
  auto sources = std::make_shared<llvm::SourceMgr>();
  sources->AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer("ML\xEFR"), {});
  ParserConfig config(&context);
  Block block;
  (void)parseSourceString("", &block, config);
  (void)parseSourceFile(*sources, &block, config);
  (void)parseSourceFile(sources, &block, config);
  return numCalls == 3;
}

llvm::Error host::discoverContexts(void (*hook)(MLIRContext *)) {
  contextHook = hook;
  if (llvm::Error error = redirect(&ModuleOp::create, createModule))
    return error;
  if (llvm::Error error = redirect(readBytecodeFile, readBuffer))
    return error;
  if (llvm::Error error = redirect(readBytecodeFile, readSources))
    return error;
  bool isCalled = isHookCalled();
  contextHook = hook;
  return requireProof(isCalled);
}
