//===- ToolInput.cpp - Lets a tool read other formats ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/ToolInput.h"

#include "Host/Redirect.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::endian;

static host::InputHook inputHook;

static LogicalResult
parseAnySourceFile(const std::shared_ptr<llvm::SourceMgr> &sourceMgr,
                   Block *block, const ParserConfig &config,
                   LocationAttr *sourceFileLoc) {
  llvm::MemoryBufferRef file =
      *sourceMgr->getMemoryBuffer(sourceMgr->getMainFileID());
  if (sourceFileLoc)
    *sourceFileLoc =
        FileLineColLoc::get(config.getContext(), file.getBufferIdentifier(),
                            /*line=*/0, /*column=*/0);
  // The other overload would copy each resource out of the file.
  if (isBytecode(file))
    return readBytecodeFile(sourceMgr, block, config);

  // Later MLIRs keep a split file whole, and add the chunk as the last buffer.
  StringRef chunk =
      sourceMgr->getMemoryBuffer(sourceMgr->getNumBuffers())->getBuffer();
  if (chunk.begin() < file.getBufferStart() ||
      chunk.end() > file.getBufferEnd())
    chunk = file.getBuffer();
  if (std::optional<LogicalResult> result = inputHook(
          {chunk, file.getBufferIdentifier()},
          chunk.begin() - file.getBufferStart(), block, config.getContext()))
    return *result;
  return parseSourceFile(*sourceMgr, block, config, sourceFileLoc);
}

static bool isHookCalled() {
  // Only this hook accepts text that is not MLIR.
  inputHook = [](llvm::MemoryBufferRef, size_t, Block *, MLIRContext *) {
    return std::optional(success());
  };
  MLIRContext context(MLIRContext::Threading::DISABLED);
  ScopedDiagnosticHandler ignore(&context, [](Diagnostic &) {});
  auto sourceMgr = std::make_shared<llvm::SourceMgr>();
  sourceMgr->AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer("?"), {});
  Block block;
  return succeeded(parseSourceFile(sourceMgr, &block, ParserConfig(&context)));
}

llvm::Error host::hookToolInput(InputHook hook) {
  if (llvm::Error error = redirect<decltype(parseAnySourceFile)>(
          parseSourceFile, parseAnySourceFile))
    return error;
  bool isCalled = isHookCalled();
  inputHook = hook;
  return requireProof(isCalled);
}
