//===- Input.cpp - Lets a host tool read TensorFlow's files ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Replaces the overload of `parseSourceFile` that takes a shared `SourceMgr`,
// through which `mlir-opt` reads each chunk of its input in MLIR 19 and 22.
// test/Formats fails as a whole if that stops being so.
//
//===----------------------------------------------------------------------===//

#include "Loader/Input.h"

#include "Formats/Sniff.h"
#include "Host/Redirect.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::endian;
namespace cl = llvm::cl;

namespace {
struct InputOptions {
  cl::opt<FileKind> kind{
      "endian-input-format", cl::desc("What the input file holds"),
      cl::init(FileKind::Auto),
      cl::values(
          clEnumValN(FileKind::Auto, "auto", "Tell from the content"),
          clEnumValN(FileKind::MLIR, "mlir", "MLIR text or bytecode"),
          clEnumValN(FileKind::GraphDef, "graphdef", "A GraphDef"),
          clEnumValN(FileKind::MetaGraphDef, "metagraph", "A MetaGraphDef"),
          clEnumValN(FileKind::SavedModel, "saved-model", "A SavedModel"),
          clEnumValN(FileKind::TensorProto, "tensorproto", "A TensorProto"),
          clEnumValN(FileKind::TFLite, "tflite", "A TFLite model"))};
  cl::opt<unsigned> expansionLimit{
      "endian-expansion-limit", cl::value_desc("MiB"),
      cl::desc("Memory that a TensorFlow file may take beyond what it spells "
               "out, such as the repeated end of a short *_val list"),
      cl::init(ReadOptions().expansionLimitMiB)};
};
} // namespace

static InputOptions &getOptions() {
  static auto *options = new InputOptions;
  return *options;
}

void endian::registerInputOptions() { getOptions(); }

ReadOptions endian::getReadOptions() {
  return {getOptions().kind, getOptions().expansionLimit};
}

static bool isForeign(llvm::MemoryBufferRef file, FileKind kind) {
  if (kind == FileKind::Auto)
    return sniff(file) != FileSyntax::Other;
  return kind != FileKind::MLIR;
}

static LogicalResult
parseAnySourceFile(const std::shared_ptr<llvm::SourceMgr> &sourceMgr,
                   Block *block, const ParserConfig &config,
                   LocationAttr *sourceFileLoc) {
  llvm::MemoryBufferRef file =
      *sourceMgr->getMemoryBuffer(sourceMgr->getMainFileID());
  ReadOptions options = getReadOptions();
  // Later MLIRs keep a split file whole, and add the chunk as the last buffer.
  StringRef chunk =
      sourceMgr->getMemoryBuffer(sourceMgr->getNumBuffers())->getBuffer();
  bool hasBytecode = isBytecode(file);
  if (chunk.begin() >= file.getBufferStart() &&
      chunk.end() <= file.getBufferEnd()) {
    options.chunkOffset = chunk.begin() - file.getBufferStart();
    file = {chunk, file.getBufferIdentifier()};
  }
  if (!hasBytecode && !isForeign(file, options.kind))
    return parseSourceFile(*sourceMgr, block, config, sourceFileLoc);

  auto fileLoc =
      FileLineColLoc::get(config.getContext(), file.getBufferIdentifier(),
                          /*line=*/0, /*column=*/0);
  if (sourceFileLoc)
    *sourceFileLoc = fileLoc;
  // The other overload would copy each resource out of the file.
  if (hasBytecode)
    return readBytecodeFile(sourceMgr, block, config);
  const FormatSupport *formats =
      getFormatSupport([&] { return emitError(fileLoc); });
  if (!formats)
    return failure();
  return formats->importFile(file, options, block, config.getContext());
}

void endian::installInputHook() {
  registerInputOptions();
  llvm::Error error = redirect<decltype(parseAnySourceFile)>(
      parseSourceFile, parseAnySourceFile);
  if (!error)
    return;
  // MLIR input needs no hook, so only a user who asks for a format is told.
  getOptions().kind.setCallback(
      [reason = llvm::toString(std::move(error))](FileKind kind) {
        if (kind == FileKind::Auto || kind == FileKind::MLIR)
          return;
        llvm::errs() << "mlir-endian: warning: this tool's parser cannot be "
                        "made to import ("
                     << reason << "); use endian-translate\n";
      });
}
